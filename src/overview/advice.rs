//! What to do about each reason. `docs/troubleshooting.md` says more of each.

pub struct Advice {
    pub reason: &'static str,
    /// The wait will not end by itself.
    pub needs_someone: bool,
    pub text: &'static str,
}

/// No condition has this reason: it stands for a status that is behind its spec.
pub const UNOBSERVED: &str = "Unobserved";
pub const OTHERWISE: &str = "Do what the message above says.";

const fn act(reason: &'static str, text: &'static str) -> Advice {
    Advice { reason, needs_someone: true, text }
}

const fn wait(reason: &'static str, text: &'static str) -> Advice {
    Advice { reason, needs_someone: false, text }
}

pub const ALL: &[Advice] = &[
    act("AccessDenied", "Give the operator's service account the permission that was refused."),
    act("BadManifests", "Mend the manifests that the message names."),
    act("DownloadRefused", "Mend devFlags.manifests, or allow its source with the operator's --allow-manifests-from."),
    act("Duplicate", "Delete the resource that is ignored."),
    act("InvalidSpec", "Mend the spec. `dsc-operator check -f FILE` finds most such faults."),
    act("MissingCertificate", "Choose another serving.ingressGateway.certificate.type, or create the missing Secret."),
    act("MissingDSCInitialization", "Apply a DSCInitialization."),
    act("MissingDomain", "Set the domain that the message names."),
    act("MissingKind", "Install what serves the missing kind, or set the component to Removed."),
    act("MissingOperator", "Install the missing operator. The platform goes on by itself when it arrives."),
    act("MissingServiceCA", "Set the component to Removed: it runs only on OpenShift."),
    act("NoManifests", "Give the operator the component's manifests: see `dsc-operator manifests --help`."),
    act("NotSupported", "Set the component to Removed."),
    act("OwnedByAnother", "Remove what someone else installed, or set the component to Removed."),
    act("Refused", "Mend what the API server refused, in the spec or in the manifests."),
    act("ServiceMeshNotConfigured", "Give the DSCInitialization a service mesh, or set KServe's serving to Removed."),
    wait("Applying", "Wait: the operator is at work."),
    wait(
        "DeploymentsNotReady",
        "Wait for the rollout. If it takes long, look at the Deployment's pods and their events.",
    ),
    wait("Downloading", "Wait for the download."),
    wait("Error", "Wait: the operator is retrying. If the error lasts, look at its cause in the message."),
    wait(
        "NotReady",
        "Wait for the resource named above. If it takes long, look at its status and at its operator's log.",
    ),
    wait("Removing", "Wait for the removal."),
    wait("Rendering", "Wait for the manifests to be rendered."),
    wait(UNOBSERVED, "If this lasts, check that the operator is running, and look at its log."),
];

pub fn of(reason: &str) -> Option<&'static Advice> {
    ALL.iter().find(|advice| advice.reason == reason)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_has_every_reason() {
        let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/troubleshooting.md")).unwrap();
        let missing: Vec<_> =
            super::ALL.iter().map(|it| it.reason).filter(|reason| !page.contains(&format!("`{reason}`"))).collect();
        assert_eq!(missing, [""; 0]);
    }
}
