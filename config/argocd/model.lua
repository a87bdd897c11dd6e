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
