{{- /* Not in crds/, which Helm never upgrades. */ -}}
{{ .Files.Get "generated/crds.yaml" }}
