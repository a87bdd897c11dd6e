{{- /* The operator's Deployment with the values in it. They are set as data, so that no text is read as YAML. */ -}}
{{- define "dsc-operator.deployment" -}}
  {{- $deployment := dict -}}
  {{- range (.Files.Get "generated/operator.yaml" | fromYaml).objects -}}
    {{- if eq .kind "Deployment" }}{{ $deployment = . }}{{ end -}}
  {{- end -}}
  {{- $_ := set $deployment.spec "replicas" .Values.replicas -}}

  {{- $pod := $deployment.spec.template.spec -}}
  {{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" "priorityClassName" -}}
    {{- with get $.Values $key }}{{ $_ := set $pod $key . }}{{ end -}}
  {{- end -}}
  {{- range $key, $rules := .Values.affinity }}{{ $_ := set $pod.affinity $key $rules }}{{ end -}}

  {{- $image := printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) -}}
  {{- with .Values.image.digest }}{{ $image = printf "%s@%s" $image . }}{{ end -}}
  {{- range $container := concat $pod.initContainers $pod.containers -}}
    {{- $_ := set $container "image" $image -}}
    {{- with $.Values.image.pullPolicy }}{{ $_ := set $container "imagePullPolicy" . }}{{ end -}}
  {{- end -}}

  {{- $manager := first $pod.containers -}}
  {{- $_ := set $manager "resources" (.Values.resources | default dict) -}}
  {{- $flags := dict "metrics" "metrics-bind-address" "probes" "health-probe-bind-address" "webhook" "webhook-bind-address" -}}
  {{- range $port := $manager.ports -}}
    {{- $number := get $.Values.ports $port.name | int -}}
    {{- if ne $number (int $port.containerPort) -}}
      {{- $_ := set $port "containerPort" $number -}}
      {{- $_ := set $manager "args" (append $manager.args (printf "--%s=:%d" (get $flags $port.name) $number)) -}}
    {{- end -}}
  {{- end -}}
  {{- if .Values.hostNetwork -}}
    {{- $_ := set $pod "hostNetwork" true -}}
    {{- $_ := set $pod "dnsPolicy" "ClusterFirstWithHostNet" -}}
    {{- /* A new pod cannot start beside the old one that holds its ports. */ -}}
    {{- $_ := set $deployment.spec "strategy" (dict "rollingUpdate" (dict "maxSurge" 0 "maxUnavailable" 1)) -}}
  {{- end -}}
  {{- $_ := set $manager "args" (concat $manager.args (.Values.extraArgs | default list)) -}}
  {{- $_ := set $manager "env" (concat $manager.env (.Values.env | default list)) -}}
  {{- toJson $deployment -}}
{{- end -}}
