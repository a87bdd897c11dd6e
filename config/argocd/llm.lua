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
