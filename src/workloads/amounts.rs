//! Kubernetes' rules for the request and the limit of one resource in a container.

use std::sync::LazyLock;

use dsc_operator_engine::quantity::thousandths;
use regex::Regex;
use serde_json::Value;

const HUGE_PAGES: &str = "hugepages-";

/// A bound that is absent is null.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Amounts {
    pub request: Value,
    pub limit: Value,
}

impl Amounts {
    pub fn of(container: &Value, resource: &str) -> Self {
        let bound = |bound: &str| container["resources"][bound][resource].clone();
        Self { request: bound("requests"), limit: bound("limits") }
    }

    /// Whether `other` has each amount that this has.
    pub fn is_part_of(&self, other: &Self) -> bool {
        let is_kept = |own: &Value, other: &Value| own.is_null() || thousandths(own) == thousandths(other);
        is_kept(&self.request, &other.request) && is_kept(&self.limit, &other.limit)
    }

    /// Why Kubernetes would refuse a pod with these amounts of `resource`.
    pub fn fault(&self, resource: &str) -> Option<String> {
        let mut given = [&self.request, &self.limit].into_iter().filter(|amount| !amount.is_null());
        given.find_map(|amount| amount_fault(resource, amount)).or_else(|| {
            let rule = match (thousandths(&self.request)?, thousandths(&self.limit)) {
                (request, limit) if is_exact(resource) && Some(request) != limit => "must equal",
                (request, Some(limit)) if request > limit => "must not exceed",
                _ => return None,
            };
            Some(format!(
                "the request for {resource}, {}, {rule} its limit, {}",
                show(&self.request),
                show(&self.limit)
            ))
        })
    }
}

fn amount_fault(resource: &str, amount: &Value) -> Option<String> {
    let fault = match thousandths(amount) {
        None => "is no amount",
        Some(..0) => "is negative",
        Some(amount) if is_extended(resource) && amount % 1000 != 0 => "is no whole number",
        Some(amount) if page_size(resource).is_some_and(|size| amount % size != 0) => "is no whole number of pages",
        Some(_) => return None,
    };
    Some(format!("{} of {resource} {fault}", show(amount)))
}

fn show(amount: &Value) -> String {
    format!("{:.64}", amount.as_str().map_or_else(|| amount.to_string(), Into::into))
}

pub fn exceeds(amount: &Value, most: &Value) -> bool {
    thousandths(amount).zip(thousandths(most)).is_some_and(|(amount, most)| amount > most)
}

/// Whether a container can ask for a resource of this name.
pub fn is_resource(name: &str) -> bool {
    static QUALIFIED: LazyLock<Regex> = LazyLock::new(|| {
        let label = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
        let word = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
        Regex::new(&format!(r"^{label}(\.{label})*/{word}$")).expect("the pattern is fixed, and tested")
    });
    // A ResourceQuota names the resource with this prefix, and Kubernetes requires the result to be a valid name too.
    const IN_QUOTA: &str = "requests.";
    match name.split_once('/') {
        Some((domain, _)) => {
            IN_QUOTA.len() + domain.len() <= 253 && !name.starts_with(IN_QUOTA) && QUALIFIED.is_match(name)
        }
        None => ["cpu", "memory", "ephemeral-storage"].contains(&name) || is_huge_pages(name),
    }
}

/// Whether the resource cannot be overcommitted, so that its limit must equal its request.
pub fn is_exact(resource: &str) -> bool {
    is_extended(resource) || is_huge_pages(resource)
}

pub fn is_huge_pages(resource: &str) -> bool {
    page_size(resource).is_some()
}

/// Whether the resource is not one of Kubernetes' own, such as `nvidia.com/gpu`.
fn is_extended(resource: &str) -> bool {
    resource.contains('/') && !resource.contains("kubernetes.io/")
}

/// The page size in a name such as `hugepages-2Mi`, in thousandths of a byte.
fn page_size(resource: &str) -> Option<i128> {
    let size = resource.strip_prefix(HUGE_PAGES).filter(|size| !size.contains('+'))?;
    thousandths(&size.into()).filter(|size| *size > 0 && size % 1000 == 0)
}
