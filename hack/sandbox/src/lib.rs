//! A real Kubernetes control plane on loopback, with stand-ins for the controllers around the operator.
//!
//! Every call blocks, so call it from ordinary threads and not from async code.
//!
//! ```no_run
//! use sandbox::{Package, Sandbox, kinds::DSC, parse_yaml};
//!
//! # fn main() -> anyhow::Result<()> {
//! let sandbox = Sandbox::start()?;
//! sandbox.become_openshift()?;
//! sandbox.install(&[Package::ServiceMesh, Package::Serverless])?;
//! let _operator = sandbox.operator("target/debug/dsc-operator").install_crds()?.start()?;
//!
//! sandbox.mesh.hold();
//! sandbox.apply_all(&parse_yaml(&std::fs::read_to_string("platform.yaml")?)?)?;
//! sandbox.until_marked("mesh created")?;
//! sandbox.mesh.release();
//! sandbox.until_ready(DSC.named("default-dsc"))?;
//! # Ok(()) }
//! ```

mod api;
mod audit;
mod background;
mod certificates;
mod control_plane;
pub mod crds;
mod followers;
mod helm;
mod isolation;
pub mod kinds;
mod kserve;
mod marks;
mod network;
mod object;
mod openshift;
mod operator;
mod process;
mod proxy;
mod real_crds;
pub mod reviews;
mod sandbox;
pub mod site;
mod stand_ins;
mod tools;
mod upstream;
mod wait;
mod webhook;

pub use api::{Api, Cascade, Change, status_code};
pub use audit::Request;
pub use background::Task;
pub use certificates::{Authority, Identity};
pub use isolation::isolated;
pub use marks::{Mark, Marks};
pub use object::{Id, Kind, Object, parse_yaml, workload};
pub use openshift::{DOMAIN, Package};
pub use operator::{Launch, OPERATOR_NAMESPACE, Operator};
pub use process::{Process, free_port};
pub use proxy::{Call, Fault, Proxy};
pub use real_crds::use_no_real_schemas;
pub use sandbox::Sandbox;
pub use stand_ins::{Role, Stage, StandIn, kueue::KueueCertificate};
pub use tools::Tools;
pub use upstream::Upstream;
pub use wait::{Found, until};

/// The keys of the DSC's components. The 14th, `modelcontroller`, has none and follows those that serve models.
pub const COMPONENTS: [&str; 13] = [
    "codeflare",
    "dashboard",
    "datasciencepipelines",
    "feastoperator",
    "kserve",
    "kueue",
    "llamastackoperator",
    "modelmeshserving",
    "modelregistry",
    "ray",
    "trainingoperator",
    "trustyai",
    "workbenches",
];
