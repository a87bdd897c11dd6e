//! The two resources and the two operators that they need may come in any order.

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Arrival {
    Dsci,
    Dsc,
    Operator(Package),
}

use Arrival::{Dsc, Dsci, Operator};

const MESH: Arrival = Operator(Package::ServiceMesh);
const SERVERLESS: Arrival = Operator(Package::Serverless);

fn orders(arrivals: &[Arrival]) -> Vec<Vec<Arrival>> {
    let starting_with = |first: &Arrival| {
        let others: Vec<_> = arrivals.iter().copied().filter(|other| other != first).collect();
        orders(&others).into_iter().map(|rest| [vec![*first], rest].concat()).collect::<Vec<_>>()
    };
    if arrivals.is_empty() { vec![vec![]] } else { arrivals.iter().flat_map(starting_with).collect() }
}

/// What the DSC must name while it lacks `missing`.
fn awaited(missing: &[Arrival]) -> Vec<&'static str> {
    if missing.contains(&Dsci) {
        return vec!["DSCInitialization"];
    }
    missing.iter().map(|arrival| if *arrival == MESH { "mesh" } else { "serverless" }).collect()
}

#[test]
fn every_order_ends_ready_and_says_what_is_missing_until_then() -> Result<()> {
    let (cluster, tree) = (Cluster::openshift(&[])?, Tree::kserve(&[])?);
    let _operator = cluster.operator().manifests(&tree).start()?;
    let mut installed = Vec::new();
    let [dsci, dsc] = serverless_platform();

    for order in orders(&[Dsci, Dsc, MESH, SERVERLESS]) {
        println!("{order:?}");
        // CRDs are costly, so an operator that comes before both resources stays from the last order.
        let comes_first = |package: &Package| {
            order.iter().take_while(|it| matches!(it, Operator(_))).any(|it| *it == Operator(*package))
        };
        installed.extract_if(.., |package| !comes_first(package)).try_for_each(|package| cluster.uninstall(package))?;
        for (step, arrival) in order.iter().enumerate() {
            match arrival {
                Dsci => drop(cluster.apply(&dsci)?),
                Dsc => drop(cluster.apply(&dsc)?),
                Operator(package) if installed.contains(package) => {}
                Operator(package) => {
                    cluster.install(&[*package])?;
                    installed.push(*package);
                }
            }
            let missing = &order[step + 1..];
            if !missing.is_empty() && !missing.contains(&Dsc) {
                cluster.until_awaiting(&awaited(missing))?;
                assert!(!cluster.has(CONTROLLER)?, "KServe started without {missing:?}");
            }
        }
        cluster.until_ready(THE_DSC)?;
        assert!([SMCP, KNATIVE].iter().all(|id| cluster.get(*id).is_ok_and(|it| it.is_ready())));

        cluster.remove(&[THE_DSC, THE_DSCI])?;
    }
    Ok(())
}
