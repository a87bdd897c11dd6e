//! The reasons of conditions, and what to do about each. `docs/troubleshooting.md` says more of each.

use serde::{Serialize, Serializer};
use strum::{Display, EnumIter, EnumString};

/// A condition's `reason`. `Reason::from` reads one, and `to_string` writes it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Display, EnumIter, EnumString)]
pub enum Reason {
    // All is well, or the part is switched off.
    Ready,
    Removed,
    Unmanaged,
    Skipped,
    NoManagedComponents,
    AlertingNotConfigured,
    MetricsNotConfigured,
    MetricsNotConfiguredAndTracesNotConfigured,
    TracesNotConfigured,
    DataSciencePipelinesArgoWorkflowsNotManaged,

    // Reconciling.
    AccessDenied,
    Applying,
    ApprovalRequired,
    DataSciencePipelinesArgoWorkflowsCRDMissing,
    DeploymentsNotReady,
    DownloadFailed,
    Downloading,
    Error,
    KnativeNotReady,
    InUse,
    MissingCertificate,
    MissingDSCInitialization,
    MissingDomain,
    MissingGateway,
    MissingIngressClass,
    MissingKind,
    MissingLogin,
    MissingOperator,
    ModelsExist,
    MoveHeld,
    NotExposed,
    NotInstallable,
    NotReady,
    PrerequisiteFailed,
    Removing,
    Rendering,
    ServiceMeshNotReady,
    /// No condition has this reason: it stands for a status that is behind its spec.
    Unobserved,

    // Stalled.
    BadManifests,
    DataSciencePipelinesDoesntOwnArgoCRD,
    DownloadRefused,
    Duplicate,
    InvalidSpec,
    MissingServiceCA,
    NoManifests,
    NotSupported,
    OutdatedCRD,
    OwnedByAnother,
    ProgressDeadlineExceeded,
    QuotaExceeded,
    Refused,
    ServiceMeshNotConfigured,
    SettingsLost,
    UnknownVersion,
    VersionSkipped,

    // Warnings.
    AnotherWriter,
    Incomplete,
    InstalledTwice,
    InvalidLogLevel,
    ModelsLeft,
    ModelsRoll,
    NotAuthenticated,
    NotAuthorized,
    NotGenerated,
    OtherNamespace,
    SeveralGateways,
    SharedPath,
    StillExposed,
    Unknown,
    UnknownContainer,
    UnknownDeployment,
    UnknownImage,
    UnknownKey,
    UnknownRuntime,
    Unnamed,
    UnusedEntry,

    // The Open Data Hub operator's words for a DSCInitialization's state, and for a missing monitoring operator.
    ReconcileCompleted,
    ReconcileFailed,
    ReconcileInit,
    InstrumentationCRDNotFoundReason,
    MonitoringStackCRDNotFoundReason,
    OpenTelemetryCollectorCRDNotFoundReason,
    PrometheusRuleCRDNotFoundReason,
    TempoMonolithicCRDNotFoundReason,
    TempoStackCRDNotFoundReason,

    /// One that another operator, or another release, wrote.
    #[strum(default)]
    Other(String),
}

/// The next thing to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Advice {
    /// The wait will not end by itself.
    Act(&'static str),
    Wait(&'static str),
}

impl Advice {
    pub fn text(self) -> &'static str {
        let (Self::Act(text) | Self::Wait(text)) = self;
        text
    }
}

impl Reason {
    /// `None` where the condition's message says all that there is to say.
    pub fn advice(&self) -> Option<Advice> {
        use Advice::{Act, Wait};
        Some(match self {
            Self::AccessDenied => Act("Give the operator's service account the permission that was refused."),
            Self::ApprovalRequired => Act("Approve the InstallPlan that the message names."),
            Self::NotInstallable | Self::VersionSkipped => Act("Do as the message says, or install it yourself."),
            Self::BadManifests => Act("Mend the manifests that the message names."),
            Self::DownloadRefused => {
                Act("Mend the download that the message names, or allow its source with --allow-manifests-from.")
            }
            Self::DownloadFailed => Act("Mend the download's URL, or let the operator reach it. It keeps trying."),
            Self::DataSciencePipelinesArgoWorkflowsCRDMissing => {
                Act("Install Argo Workflows, or set argoWorkflowsControllers to Managed.")
            }
            Self::DataSciencePipelinesDoesntOwnArgoCRD => {
                Act("Set argoWorkflowsControllers to Removed, to use the Argo Workflows that is there.")
            }
            Self::InUse => Act("Delete what still uses the prerequisite, or set prerequisites to Unmanaged."),
            Self::MissingGateway => {
                Act("Create the gateway that the message names, or name one that exists in the spec.")
            }
            Self::MissingIngressClass => {
                Act("Install an ingress controller, or set kserve.ingress.className to a class that exists.")
            }
            Self::MoveHeld => Act("Remove what the message names, or set release back to the one that runs."),
            Self::NotExposed => Act("Mend the domain, the routing or the Gateway, as the message says."),
            Self::PrerequisiteFailed => {
                Act("Mend what the prerequisite reports above. Knative's settings are in kserve.serving.knative.")
            }
            Self::SettingsLost => {
                Act("Keep the named settings in the spec, as `dsc-operator init` does, or set kserve.acceptLosses.")
            }
            Self::Duplicate => Act("Delete the resource that is ignored."),
            Self::InvalidSpec => Act("Mend the spec. `dsc-operator check -f FILE` finds most such faults."),
            Self::MissingCertificate => {
                Act("Create or renew the certificate's Secret, or choose another certificate.type.")
            }
            Self::MissingDSCInitialization => Act("Apply a DSCInitialization."),
            Self::MissingDomain => Act("Set the domain that the message names."),
            Self::MissingKind => Act("Install what serves the missing kind, or set the component to Removed."),
            Self::MissingLogin => Act("Give the GatewayConfig an OIDC provider, and create the Secret of its client."),
            Self::MissingOperator => {
                Act("Install the missing operator. The platform goes on by itself when it arrives.")
            }
            Self::MissingServiceCA => Act("Set the component to Removed: it runs only on OpenShift."),
            Self::NoManifests => {
                Act("Give the operator the component's manifests: see `dsc-operator manifests --help`.")
            }
            Self::NotSupported => Act("Choose what the message offers in its place, or set the component to Removed."),
            Self::OutdatedCRD => Act("Migrate the CRD's stored objects to its new version, or delete the CRD."),
            Self::OwnedByAnother => Act("Do as the message says, or set the component to Removed."),
            Self::ModelsExist => Act(
                "Delete the models that the message names, undo the change, or set kserve.whenModelsExist to Proceed.",
            ),
            Self::ProgressDeadlineExceeded => Act("Mend what keeps the pods from starting. The rollout then goes on."),
            Self::QuotaExceeded => Act("Raise the quota that the message names, or free some of it."),
            Self::Refused => {
                Act("Mend what was refused, in the spec or in the manifests, or change the policy that refused it.")
            }
            Self::ServiceMeshNotConfigured => {
                Act("Give the DSCInitialization a service mesh, or set KServe's serving to Removed.")
            }
            Self::UnknownVersion => Act("Set kserve.version to one of those that the message names."),
            Self::Applying => Wait("Wait: the operator is at work."),
            Self::DeploymentsNotReady => {
                Wait("Wait for the rollout. If it takes long, look at the Deployment's pods and their events.")
            }
            Self::Downloading => Wait("Wait for the download."),
            Self::Error => {
                Wait("Wait: the operator is retrying. If the error lasts, look at its cause in the message.")
            }
            Self::NotReady => Wait(
                "Wait for the resource named above. If it takes long, look at its status and at its operator's log.",
            ),
            Self::Removing => Wait("Wait for the removal."),
            Self::Rendering => Wait("Wait for the manifests to be rendered."),
            Self::Unobserved => Wait("If this lasts, check that the operator is running, and look at its log."),
            _ => return None,
        })
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
