//! A tiny manifests folder in upstream's layout.

use std::{fs, path::Path};

use flate2::{Compression, write::GzEncoder};
use sandbox::site::Page;
use tempfile::TempDir;

use super::*;

pub struct Tree(TempDir);

impl Tree {
    pub fn empty() -> Result<Self> {
        Ok(Self(tempfile::tempdir()?))
    }

    /// Only these components of another folder, so that the operator renders no other.
    pub fn part_of(folder: &Path, components: &[&str]) -> Result<Self> {
        let tree = Self::empty()?;
        components.iter().try_for_each(|key| std::os::unix::fs::symlink(folder.join(key), tree.0.path().join(key)))?;
        Ok(tree)
    }

    /// Adds an overlay with `more` objects, a Deployment named after the component's folder, and the ConfigMap
    /// `<folder>-parameters`, which shows what became of `params`.
    pub fn add(&self, overlay: &str, params: &str, more: &[Object]) -> Result<()> {
        let key = overlay.split('/').next().unwrap_or_default();
        let kustomization = json!({
            "resources": ["objects.yaml"],
            "configMapGenerator": [{"name": format!("{key}-parameters"), "envs": ["params.env"]}],
            "generatorOptions": {"disableNameSuffixHash": true},
        });
        self.write(&format!("{overlay}/kustomization.yaml"), &kustomization.to_string())?;
        self.write(&format!("{overlay}/params.env"), params)?;
        self.write_objects(overlay, [workload(APP, key)].iter().chain(more))
    }

    /// The pipelines keep their parameters in a base.
    pub fn add_pipelines(&self, more: &[Object]) -> Result<()> {
        self.add("datasciencepipelines/base", "", more)?;
        self.write("datasciencepipelines/overlays/odh/kustomization.yaml", "resources: [../../base]")
    }

    fn write_objects<'a>(&self, overlay: &str, objects: impl Iterator<Item = &'a Object>) -> Result<()> {
        self.write(&format!("{overlay}/objects.yaml"), &documents(objects))
    }

    /// A KServe of a controller, its configuration and `more` objects.
    pub fn kserve(more: &[Object]) -> Result<Self> {
        let tree = Self::empty()?;
        let kustomization = json!({
            "namespace": "somewhere-else",
            "resources": ["objects.yaml"],
            "configMapGenerator": [{"name": "kserve-parameters", "envs": ["params.env"]}],
            "generatorOptions": {"disableNameSuffixHash": true},
            "replacements": [{
                "source": {"name": "kserve-parameters", "fieldPath": "data.kserve-controller"},
                "targets": [{"select": {"kind": "Deployment"}, "fieldPaths": ["spec.template.spec.containers.0.image"]}],
            }],
        });
        tree.write("kserve/overlays/odh/kustomization.yaml", &kustomization.to_string())?;
        tree.write("kserve/overlays/odh/params.env", "kserve-controller=example.org/tiny-kserve:1\n")?;
        tree.write("kserve/component_metadata.yaml", "releases: [{name: KServe, version: v0.0.1-tiny}]")?;
        tree.set_kserve_objects(more)?;
        Ok(tree)
    }

    pub fn set_kserve_objects(&self, more: &[Object]) -> Result<()> {
        let ingress = json!({
            "ingressGateway": "knative-serving/knative-ingress-gateway",
            "localGateway": "knative-serving/knative-local-gateway",
            "localGatewayService": "knative-local-gateway.istio-system.svc.cluster.local",
        });
        let settings = json!({"deploy": r#"{"defaultDeploymentMode": "Serverless"}"#, "ingress": ingress.to_string(), "service": "{}"});
        let basics = [workload(APP, CONTROLLER.name), KSERVE_CONFIG.with(json!({"data": settings}))];
        self.write_objects("kserve/overlays/odh", basics.iter().chain(more))
    }

    /// A component's folder as the `config` of a repository's archive.
    pub fn archive(&self, component: &str) -> Result<Page> {
        let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
        archive.append_dir_all("repository-main/config", self.0.path().join(component))?;
        Ok(Page::File(archive.into_inner()?.finish()?))
    }

    pub fn write(&self, file: &str, content: &str) -> Result<()> {
        let path = self.0.path().join(file);
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        Ok(fs::write(path, content)?)
    }
}

impl AsRef<Path> for Tree {
    fn as_ref(&self) -> &Path {
        self.0.path()
    }
}

/// The text of a YAML file.
pub fn documents<'a>(objects: impl IntoIterator<Item = &'a Object>) -> String {
    objects.into_iter().map(|object| format!("---\n{}\n", object.0)).collect()
}
