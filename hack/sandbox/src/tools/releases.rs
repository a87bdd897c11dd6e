//! Downloading the programs from their projects' own releases.

use std::{
    env::consts::{ARCH, OS},
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
    path::Path,
    process::Command,
};

use anyhow::{Context, Result, ensure};
use ring::digest::{SHA256, digest};

use super::run;

pub struct Release {
    program: &'static str,
    folder_url: String,
    file: String,
    /// The file beside it that gives its SHA-256, alone or in a list by file name.
    sums: String,
    /// Where the program is in the file, if that is an archive.
    member: Option<String>,
}

pub fn official() -> Vec<Release> {
    let platform = if ARCH == "aarch64" { "arm64" } else { "amd64" };
    let kubernetes = |program: &'static str| Release {
        program,
        folder_url: format!("https://dl.k8s.io/release/v1.34.3/bin/{OS}/{platform}"),
        file: program.into(),
        sums: format!("{program}.sha256"),
        member: None,
    };
    let etcd = Release {
        program: "etcd",
        folder_url: "https://github.com/etcd-io/etcd/releases/download/v3.6.5".into(),
        file: format!("etcd-v3.6.5-{OS}-{platform}.tar.gz"),
        sums: "SHA256SUMS".into(),
        member: Some(format!("etcd-v3.6.5-{OS}-{platform}/etcd")),
    };
    let kustomize = Release {
        program: "kustomize",
        folder_url: "https://github.com/kubernetes-sigs/kustomize/releases/download/kustomize%2Fv5.8.1".into(),
        file: format!("kustomize_v5.8.1_{OS}_{platform}.tar.gz"),
        sums: "checksums.txt".into(),
        member: Some("kustomize".into()),
    };
    let helm = Release {
        program: "helm",
        folder_url: "https://get.helm.sh".into(),
        file: format!("helm-v4.2.4-{OS}-{platform}.tar.gz"),
        sums: format!("helm-v4.2.4-{OS}-{platform}.tar.gz.sha256"),
        member: Some(format!("{OS}-{platform}/helm")),
    };
    let servers = ["kube-apiserver", "kube-controller-manager"].map(kubernetes);
    servers.into_iter().chain([kubernetes("kubectl"), etcd, kustomize, helm]).collect()
}

pub fn download(releases: &[Release], bin: &Path) -> Result<()> {
    fs::create_dir_all(bin)?;
    for release in releases {
        let program = release.program().with_context(|| format!("{}/{}", release.folder_url, release.file))?;
        let path = bin.join(release.program);
        fs::write(&path, program)?;
        fs::set_permissions(path, Permissions::from_mode(0o755))?;
    }
    Ok(())
}

impl Release {
    fn program(&self) -> Result<Vec<u8>> {
        let sums = String::from_utf8(self.fetch(&self.sums)?)?;
        let expected = sums.lines().find_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
            [sum] => Some(sum),
            [sum, file] if file == self.file => Some(sum),
            _ => None,
        });
        let expected = expected.with_context(|| format!("{} has no sum for it", self.sums))?;
        let content = self.fetch(&self.file)?;
        let actual = hex::encode(digest(&SHA256, &content));
        ensure!(actual == expected, "its SHA-256 is {actual}, not the published {expected}");

        let Some(member) = &self.member else { return Ok(content) };
        let archive = tempfile::NamedTempFile::new()?;
        fs::write(&archive, content)?;
        run(Command::new("tar").arg("-xzOf").arg(archive.path()).arg(member))
    }

    fn fetch(&self, file: &str) -> Result<Vec<u8>> {
        let mut curl = Command::new("curl");
        curl.args(["--fail", "--silent", "--show-error", "--location", "--noproxy", "127.0.0.1"]);
        run(curl.args(["--connect-timeout", "20", "--speed-time", "60"]).arg(format!("{}/{file}", self.folder_url)))
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use http_body_util::Full;
    use hyper::{body::Bytes, service::service_fn};
    use tokio::net::TcpListener;

    use super::*;
    use crate::background::{Task, block_on, serve};

    fn publish(folder: PathBuf) -> (String, Task) {
        let listener = block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let server = Task::spawn(async move {
            while let Ok((connection, _)) = listener.accept().await {
                let file = |request: http::Request<_>| {
                    let content = fs::read(folder.join(&request.uri().path()[1..]));
                    async { content.map(|bytes| http::Response::new(Full::new(Bytes::from(bytes)))) }
                };
                serve(connection, service_fn(file)).await;
            }
        });
        (url, server)
    }

    #[test]
    fn only_a_download_with_the_published_sum_is_installed() {
        let (site, bin) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let write = |file, text: &str| fs::write(site.path().join(file), text).unwrap();
        let sum = |file| hex::encode(digest(&SHA256, &fs::read(site.path().join(file)).unwrap()));
        write("tool", "#!/bin/sh\necho hello\n");
        run(Command::new("tar").args(["-czf", "tool.tar.gz", "tool"]).current_dir(&site)).unwrap();
        write("tool.sha256", &sum("tool"));
        write("SUMS", &format!("{}  other\n{}  tool.tar.gz\n", sum("tool"), sum("tool.tar.gz")));
        let (url, _server) = publish(site.path().into());
        let install = |program, file: &str, sums: &str, member: Option<&str>| {
            let member = member.map(Into::into);
            let release = Release { program, folder_url: url.clone(), file: file.into(), sums: sums.into(), member };
            download(&[release], bin.path()).map_err(|error| format!("{error:#}"))
        };

        install("bare", "tool", "tool.sha256", None).unwrap();
        install("packed", "tool.tar.gz", "SUMS", Some("tool")).unwrap();
        for program in ["bare", "packed"] {
            assert_eq!(run(Command::new("sh").arg(bin.path().join(program))).unwrap(), b"hello\n");
        }

        write("tool", "changed on the way");
        assert!(install("changed", "tool", "tool.sha256", None).unwrap_err().contains("not the published"));
        assert!(install("unlisted", "tool", "SUMS", None).unwrap_err().contains("has no sum"));
        assert_eq!(fs::read_dir(&bin).unwrap().count(), 2);
    }
}
