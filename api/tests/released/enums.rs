//! Each enum, with all its variants. A variant that is added or removed stops this from compiling.

use dsc_operator_api::{ManagementState, Quantity, components, dsci, infrastructure, services, status};
use serde_json::json;

use crate::{is_copy, is_data, is_eq};

/// Takes the variants in their order, which a cast to a number shows, each with its name in JSON.
macro_rules! assert_variants {
    ($name:ty: $($variant:ident $text:literal),* $(; default $default:ident)?) => {{
        type Enum = $name;
        is_data::<Enum>();
        is_copy::<Enum>();
        is_eq::<Enum>();
        for (number, variant) in [$(Enum::$variant),*].into_iter().enumerate() {
            let text = match variant { $(Enum::$variant => $text),* };
            assert_eq!((variant as usize, json!(variant)), (number, json!(text)));
        }
        $(assert_eq!(<Enum as Default>::default(), Enum::$default);)?
    }};
}

#[test]
fn variants_keep_their_names_order_and_defaults() {
    assert_variants!(ManagementState: Managed "Managed", Unmanaged "Unmanaged", Removed "Removed"; default Removed);
    assert_variants!(components::DeploymentMode: Serverless "Serverless", RawDeployment "RawDeployment");
    assert_variants!(components::RawServiceConfig: Headless "Headless", Headed "Headed"; default Headless);
    assert_variants!(
        components::CertificateType:
        SelfSigned "SelfSigned", Provided "Provided", OpenshiftDefaultIngress "OpenshiftDefaultIngress";
        default OpenshiftDefaultIngress
    );
    assert_variants!(components::ManifestsSource: BuiltIn "BuiltIn", Folder "Folder", Download "Download");
    assert_variants!(components::RoutingType: None "None", Ingress "Ingress", GatewayApi "GatewayAPI");
    assert_variants!(components::UrlScheme: Http "http", Https "https");
    assert_variants!(components::Permission: Allow "allow", Deny "deny"; default Deny);
    assert_variants!(
        dsci::LogMode:
        Devel "devel", Development "development", Prod "prod", Production "production", Default "default";
        default Production
    );
    assert_variants!(infrastructure::ResourceType: Cpu "CPU", Memory "Memory", Accelerator "Accelerator");
    assert_variants!(infrastructure::SchedulingType: Queue "Queue", Node "Node"; default Node);
    assert_variants!(services::MetricsCollection: Istio "Istio", None "None"; default Istio);
    assert_variants!(services::MeshProvider: Maistra "Maistra", Sail "Sail", Istio "Istio");
    assert_variants!(services::TracesBackend: Pv "pv", S3 "s3", Gcs "gcs"; default Pv);
    assert_variants!(status::ConditionStatus: True "True", False "False", Unknown "Unknown"; default Unknown);
}

#[test]
fn conversions_give_the_same_values() {
    is_data::<Quantity>();
    is_eq::<Quantity>();
    let parts = |quantity| match quantity {
        Quantity::Number(number) => (number, String::new()),
        Quantity::Text(text) => (0_i64, text),
    };
    assert_eq!(parts(Quantity::from("5Gi")), (0, "5Gi".into()));
    assert_eq!(Quantity::default(), Quantity::Number(0));
    assert_eq!(format!("{} {}", Quantity::Number(2), ManagementState::Unmanaged), "2 Unmanaged");
    assert_eq!(status::ConditionStatus::from(true), status::ConditionStatus::True);
    assert_eq!(status::ConditionStatus::from(false), status::ConditionStatus::False);
}
