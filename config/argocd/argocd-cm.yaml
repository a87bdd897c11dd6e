# Generated from the .lua files beside it by `UPDATE=1 hack/test`. Do not edit.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.datasciencecluster.opendatahub.io_DataScienceCluster: |
    -- The health of a DataScienceCluster or a DSCInitialization.

    local function map(value) return type(value) == "table" and value or {} end
    local function text(value) return type(value) == "string" and value or "" end

    local metadata, status = map(obj.metadata), map(obj.status)
    if metadata.deletionTimestamp ~= nil then
      return { status = "Progressing", message = "it is being deleted" }
    end

    local observed, generation = status.observedGeneration, metadata.generation
    if type(observed) == "number" and type(generation) == "number" and observed ~= generation then
      return { status = "Progressing", message = "the operator has not seen this spec yet" }
    end

    local conditions = {}
    for _, condition in ipairs(map(status.conditions)) do
      local name = text(map(condition).type)
      conditions[name] = conditions[name] or condition
    end
    for _, rule in ipairs({ { "Stalled", "Degraded" }, { "Reconciling", "Progressing" }, { "Ready", "Healthy" } }) do
      local condition = map(conditions[rule[1]])
      if condition.status == "True" then return { status = rule[2], message = text(condition.message) } end
    end
    if conditions.Ready then
      return { status = "Progressing", message = text(conditions.Ready.message) }
    end

    -- The Open Data Hub operator's DSCInitialization has no Ready condition.
    local phase, by_phase = text(status.phase), { Ready = "Healthy", Error = "Degraded" }
    if phase == "" then
      return { status = "Progressing", message = "the operator has not reported yet" }
    end
    return { status = by_phase[phase] or "Progressing", message = "its phase is " .. phase }
  resource.customizations.health.dscinitialization.opendatahub.io_DSCInitialization: |
    -- The health of a DataScienceCluster or a DSCInitialization.

    local function map(value) return type(value) == "table" and value or {} end
    local function text(value) return type(value) == "string" and value or "" end

    local metadata, status = map(obj.metadata), map(obj.status)
    if metadata.deletionTimestamp ~= nil then
      return { status = "Progressing", message = "it is being deleted" }
    end

    local observed, generation = status.observedGeneration, metadata.generation
    if type(observed) == "number" and type(generation) == "number" and observed ~= generation then
      return { status = "Progressing", message = "the operator has not seen this spec yet" }
    end

    local conditions = {}
    for _, condition in ipairs(map(status.conditions)) do
      local name = text(map(condition).type)
      conditions[name] = conditions[name] or condition
    end
    for _, rule in ipairs({ { "Stalled", "Degraded" }, { "Reconciling", "Progressing" }, { "Ready", "Healthy" } }) do
      local condition = map(conditions[rule[1]])
      if condition.status == "True" then return { status = rule[2], message = text(condition.message) } end
    end
    if conditions.Ready then
      return { status = "Progressing", message = text(conditions.Ready.message) }
    end

    -- The Open Data Hub operator's DSCInitialization has no Ready condition.
    local phase, by_phase = text(status.phase), { Ready = "Healthy", Error = "Degraded" }
    if phase == "" then
      return { status = "Progressing", message = "the operator has not reported yet" }
    end
    return { status = by_phase[phase] or "Progressing", message = "its phase is " .. phase }
  resource.customizations.health.serving.kserve.io_InferenceService: |
    -- The health of a KServe InferenceService, in Serverless, RawDeployment or ModelMesh mode.

    local function map(value) return type(value) == "table" and value or {} end
    local function text(value) return type(value) == "string" and value or "" end

    local function explained(what, by)
      for _, field in ipairs({ "reason", "message" }) do
        if text(by[field]) ~= "" then what = what .. ": " .. by[field] end
      end
      return what
    end

    if map(obj.metadata).deletionTimestamp ~= nil then
      return { status = "Progressing", message = "it is being deleted" }
    end

    local status = map(obj.status)
    local model = map(status.modelStatus)
    local states = map(model.states)

    -- Stopped is the one condition that is False when all is well.
    local said, reported, failed, stopped = {}, false, false, nil
    for _, item in ipairs(map(status.conditions)) do
      local condition = map(item)
      if text(condition.type) ~= "" then
        reported = true
        failed = failed or (condition.status == "False" and condition.reason == "ProgressDeadlineExceeded")
        if condition.type == "Stopped" then
          stopped = stopped or condition
        elseif condition.status ~= "True" then
          table.insert(said, explained(condition.type .. " is not True", condition))
        end
      end
    end
    if map(stopped).status == "True" then
      return { status = "Suspended", message = "the model is stopped" }
    end

    -- A condition is False during a normal start too, and lastFailureInfo outlasts a recovery.
    local failure
    if model.transitionStatus == "BlockedByFailedLoad" or model.transitionStatus == "InvalidSpec" then
      failure = model.transitionStatus
    elseif states.activeModelState == "FailedToLoad" then
      failure = states.activeModelState
    end
    if failure then table.insert(said, 1, explained(failure, map(model.lastFailureInfo))) end

    -- KServe takes a revision without pods for one that is starting.
    local mode, predictor = text(status.deploymentMode), map(map(status.components).predictor)
    local least = map(map(obj.spec).predictor).minReplicas
    local scaled_to_zero = (mode == "Serverless" or mode == "Knative" or mode == "")
      and not (type(least) == "number" and least > 0)
      and text(predictor.latestCreatedRevision) ~= ""
      and predictor.latestCreatedRevision == predictor.latestReadyRevision
      and states.targetModelState == "Pending"

    if failure or failed then
      return { status = "Degraded", message = table.concat(said, "; ") }
    elseif not reported then
      return { status = "Progressing", message = "KServe has not reported yet" }
    elseif #said > 0 then
      return { status = "Progressing", message = table.concat(said, "; ") }
    elseif model.transitionStatus ~= "InProgress" then
      return { status = "Healthy", message = "the model is ready" }
    elseif scaled_to_zero then
      return { status = "Healthy", message = "the model is ready, and scaled to zero" }
    end
    return { status = "Progressing", message = "the model is loading" }
  resource.customizations.health.serving.kserve.io_LLMInferenceService: |
    -- The health of a KServe LLMInferenceService, in either version.

    local function map(value) return type(value) == "table" and value or {} end
    local function text(value) return type(value) == "string" and value or "" end

    local function set(names)
      local members = {}
      for _, name in ipairs(names) do members[name] = true end
      return members
    end

    -- Each repeats the reason of one of its parts.
    local SUMMARIES = set({ "Ready", "WorkloadsReady", "RouterReady" })
    -- The model is served whatever these say.
    local ADVICE = set({ "GroupReady", "GroupDegraded", "OciImageVolumeCompatible" })
    -- The reasons that waiting does not cure.
    local FAILURES = set({
      "ConfigNotFound", "CombineBaseError", "RefsInvalid", "GatewayPreconditionNotMet", "ScalingCRDNotFound",
      "ProgressDeadlineExceeded",
    })
    -- KServe reads the stop annotation in any case, and Argo CD has no string library.
    local TRUE = set({
      "true", "truE", "trUe", "trUE", "tRue", "tRuE", "tRUe", "tRUE",
      "True", "TruE", "TrUe", "TrUE", "TRue", "TRuE", "TRUe", "TRUE",
    })

    local function said(condition)
      local what = condition.type .. (condition.status == "True" and " is True" or " is not True")
      for _, field in ipairs({ "reason", "message" }) do
        if text(condition[field]) ~= "" then what = what .. ": " .. condition[field] end
      end
      return what
    end

    local metadata, status = map(obj.metadata), map(obj.status)
    if metadata.deletionTimestamp ~= nil then
      return { status = "Progressing", message = "it is being deleted" }
    end

    local observed, generation = status.observedGeneration, metadata.generation
    if type(observed) == "number" and type(generation) == "number" and observed ~= generation then
      return { status = "Progressing", message = "KServe has not seen this spec yet" }
    end

    -- GroupDegraded is the one condition that is True when something is wrong.
    local amiss, ready, stopped = {}, nil, false
    for _, item in ipairs(map(status.conditions)) do
      local condition = map(item)
      if condition.type == "Ready" then ready = ready or condition end
      if text(condition.type) ~= "" and (condition.status == "True") == (condition.type == "GroupDegraded") then
        table.insert(amiss, condition)
        stopped = stopped or condition.reason == "Stopped"
      end
    end
    if stopped and TRUE[text(map(metadata.annotations)["serving.kserve.io/stop"])] then
      return { status = "Suspended", message = "the model is stopped" }
    elseif not ready then
      return { status = "Progressing", message = "KServe has not reported yet" }
    end

    -- While PresetsCombined is False KServe applies nothing, and Ready can stay True.
    local summaries, parts, warnings, failed = {}, {}, "", false
    for _, condition in ipairs(amiss) do
      if condition.type == "PresetsCombined" or (ready.status ~= "True" and not ADVICE[condition.type]) then
        table.insert(SUMMARIES[condition.type] and summaries or parts, said(condition))
        failed = failed or (condition.status == "False" and FAILURES[text(condition.reason)])
      else
        warnings = warnings .. "; warning: " .. said(condition)
      end
    end
    local causes = #parts > 0 and parts or summaries
    if #causes == 0 then
      return { status = "Healthy", message = "the model is ready" .. warnings }
    end
    return { status = failed and "Degraded" or "Progressing", message = table.concat(causes, "; ") }
