//! `status`: reads the operator's resources, once or until they are Ready.

use std::{
    collections::BTreeMap,
    io::{self, IsTerminal},
    process::ExitCode,
    time::Duration,
};

use anyhow::{Context, bail};
use clap::Args;
use dsc_operator_api::crds;
use jiff::{SignedDuration, Timestamp};
use tokio::{sync::mpsc, task::JoinSet, time::Instant};

use super::{Format, Output, connect, print};
use crate::{
    cluster::{Cluster, Endpoint},
    kinds::{DSC, DSCI},
    marks,
    object::{Id, Kind, Object},
    observe::{
        Query,
        watch::{self, Change},
    },
    overview::{
        Overview,
        text::{self, Look},
        timeline::Timeline,
    },
    retry::{Class, Failure},
};

const FRAME: Duration = Duration::from_millis(100);

#[derive(Args)]
#[command(after_help = "The exit status is 0 only if the DataScienceCluster is Ready.

Examples:
  dsc-operator status
  kubectl apply -f platform.yaml && dsc-operator status --wait --timeout=10m
  dsc-operator status -o json | jq .ready")]
pub struct Options {
    /// Follow the platform until it is Ready or Stalled, then show where the time went
    #[arg(long)]
    wait: bool,
    /// How long to wait at most, such as 90s or 10m; 0 looks once [default: for ever]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    cluster: connect::Options,
}

fn duration(text: &str) -> Result<Duration, String> {
    let span = if text == "0" { Ok(SignedDuration::ZERO) } else { text.parse() };
    span.ok().and_then(|span| span.try_into().ok()).ok_or_else(|| "give a duration such as 90s, 10m or 1h30m".into())
}

pub async fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let deadline = options.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    let mut mirror = Mirror::start(&options.cluster.cluster().await?);
    tokio::time::timeout(connect::PATIENCE, mirror.fill())
        .await
        .context("the API server does not list the resources")??;

    let is_live = options.wait && options.output.format == Format::Text;
    let (mut screen, mut timeline) = (Screen::default(), Timeline::default());
    let overview = loop {
        let objects: Vec<_> = mirror.objects.values().cloned().collect();
        let overview = Overview::of(&objects);
        timeline.note(&objects, Timestamp::now());
        if !options.wait || overview.ready || overview.stalled || deadline.is_some_and(|it| it <= Instant::now()) {
            break overview;
        }
        if is_live {
            screen.show(&overview)?;
        }
        if let Ok(change) = tokio::time::timeout(FRAME, mirror.take()).await {
            change?;
        }
    };

    screen.clear()?;
    let (now, look) = (Timestamp::now(), super::look());
    match options.output.format {
        Format::Json => print(&format!("{}\n", serde_json::to_string_pretty(&overview)?))?,
        Format::Text if options.wait => {
            print(&format!("{}\n{}", text::tree(&overview, now, look), timeline.text(now, look)))?
        }
        Format::Text => print(&text::tree(&overview, now, look))?,
    }
    if options.wait && !overview.ready {
        eprintln!(
            "error: {}",
            if overview.stalled { "the platform is Stalled" } else { "timed out before the platform was Ready" }
        );
    }
    Ok(if overview.ready { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The operator's resources, kept current. It asks for no permission but to list and watch them.
struct Mirror {
    objects: BTreeMap<Id, Object>,
    /// The kinds that are being listed, each with what has come so far.
    listing: BTreeMap<String, Vec<Object>>,
    changes: mpsc::UnboundedReceiver<(Kind, Change)>,
    is_filled: bool,
    _watches: JoinSet<()>,
}

impl Mirror {
    fn start(cluster: &Cluster) -> Self {
        let (tell, changes) = mpsc::unbounded_channel();
        let (mut watches, mut listing) = (JoinSet::new(), BTreeMap::new());
        for definition in crds::definitions().filter(|it| marks::is_platform_group(it.group)) {
            let kind = Kind { api_version: definition.api_resource().api_version.into(), name: definition.kind.into() };
            let at = Endpoint { kind: kind.clone(), plural: definition.plural.into(), namespaced: false };
            let tell = tell.clone();
            listing.insert(definition.kind.into(), Vec::new());
            watches.spawn(watch::follow(cluster.client(), at, Query::all(&kind), move |change| {
                drop(tell.send((kind.clone(), change)))
            }));
        }
        Self { objects: BTreeMap::new(), listing, changes, is_filled: false, _watches: watches }
    }

    async fn fill(&mut self) -> anyhow::Result<()> {
        while !self.listing.is_empty() {
            self.take().await?;
        }
        self.is_filled = true;
        Ok(())
    }

    async fn take(&mut self) -> anyhow::Result<()> {
        let (kind, change) = self.changes.recv().await.context("the watches ended")?;
        match change {
            Change::ListStarted => drop(self.listing.insert(kind.name.into(), Vec::new())),
            Change::Listed(object) => self.listing.entry(kind.name.into()).or_default().push(object),
            Change::ListDone => {
                self.objects.retain(|id, _| !id.is(&kind));
                self.objects.extend(self.listing.remove(&*kind.name).into_iter().flatten().map(|it| (it.id(), it)));
            }
            Change::Updated(object) => drop(self.objects.insert(object.id(), object)),
            Change::Deleted(object) => drop(self.objects.remove(&object.id())),
            // The DSC sums up its children, so it is enough that it can be read. A wait outlasts a restart of the server.
            Change::Unreadable(failure) if [DSC, DSCI].contains(&kind) && !self.is_filled => {
                return unreadable(failure);
            }
            Change::Unreadable(_) => drop(self.listing.remove(&*kind.name)),
        }
        Ok(())
    }
}

fn unreadable(failure: Failure) -> anyhow::Result<()> {
    match failure.class {
        Class::NotYet => bail!(crate::operator::NO_CRDS),
        _ => bail!(failure.message),
    }
}

/// A terminal shows one frame at a time. Anything else gets a line for each new wait.
#[derive(Default)]
struct Screen {
    frames: usize,
    height: usize,
    told: Vec<String>,
}

impl Screen {
    fn show(&mut self, overview: &Overview) -> io::Result<()> {
        let size = terminal_size::terminal_size_of(io::stdout()).filter(|_| io::stdout().is_terminal());
        let Some((_, terminal_size::Height(rows))) = size else { return self.tell(overview) };
        self.frames += 1;
        let tree = text::tree(overview, Timestamp::now(), Look { frame: Some(self.frames), ..super::look() });
        // The cursor cannot go back up to lines that have scrolled away, or count those that wrapped.
        let lines: Vec<_> = tree.lines().take(usize::from(rows).saturating_sub(1).max(1)).collect();
        let erase = self.erase();
        self.height = lines.len();
        print(&format!("{erase}\x1b[?7l{}\n\x1b[?7h", lines.join("\n")))
    }

    fn tell(&mut self, overview: &Overview) -> io::Result<()> {
        let notes = overview.all().into_iter().flat_map(|node| node.awaited.iter().map(move |note| (node, note)));
        let lines: Vec<_> = notes
            .map(|(node, note)| format!("{} {}: {}", node.kind, node.name, text::printable(&note.message)))
            .collect();
        for line in lines.iter().filter(|line| !self.told.contains(line)) {
            print(&format!("{} {line}\n", Timestamp::now().strftime("%TZ")))?;
            self.frames += 1;
        }
        self.told = lines;
        Ok(())
    }

    fn erase(&self) -> String {
        if self.height == 0 { String::new() } else { format!("\x1b[{}F\x1b[J", self.height) }
    }

    fn clear(&self) -> io::Result<()> {
        print(&if self.height == 0 && self.frames > 0 { "\n".into() } else { self.erase() })
    }
}
