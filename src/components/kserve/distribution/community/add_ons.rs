//! The optional controllers of a community release.

use dsc_operator_api::components::KserveSpec;

use crate::{
    components::kserve::distribution::controllers::{Controller, LLM, MODEL_CACHE, MODELS},
    platform::unsupported::is_managed,
};

#[derive(Clone, Copy, Default)]
pub struct AddOns {
    pub llm: bool,
    pub model_cache: bool,
}

impl AddOns {
    pub fn asked(spec: &KserveSpec) -> Self {
        Self { llm: is_managed(&spec.llm), model_cache: is_managed(&spec.v3.model_cache) }
    }

    pub fn controllers(self) -> impl Iterator<Item = &'static Controller> {
        [Some(&MODELS), self.llm.then_some(&LLM), self.model_cache.then_some(&MODEL_CACHE)].into_iter().flatten()
    }
}
