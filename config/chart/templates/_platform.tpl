{{- /* The DSCI and the DSC, as far as the values give them a spec. */ -}}
{{- define "dsc-operator.platform" -}}
  {{- $kinds := dict "dsci" "DSCInitialization" "dsc" "DataScienceCluster" -}}
  {{- range $key := list "dsci" "dsc" -}}
    {{- $kind := get $kinds $key -}}
    {{- $values := get $.Values $key -}}
    {{- if kindIs "map" $values.spec -}}
      {{- $version := printf "%s.opendatahub.io/%s" (lower $kind) $values.version -}}
      {{- $object := dict "apiVersion" $version "kind" $kind "metadata" (dict "name" $values.name) "spec" $values.spec -}}
      {{- printf "---\n%s\n" (toYaml $object) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
