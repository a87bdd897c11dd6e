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
