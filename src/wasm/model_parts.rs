//! Handles on the single automata of a model: its compact sizes and its mixture members.

use std::sync::Arc;

use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::automaton::model::{Mixture, Model};
use crate::automaton::pfa::Automaton;
use crate::error::Error;
use crate::error::model_file::ModelFileError;
use crate::learn::compact::series::MEMBER_LABEL;
use crate::view::model_parts::{MemberSummary, SeriesSummary, summarize_members};
use crate::wasm::interop::{JsResult, to_js};
use crate::wasm::model::ModelHandle;

impl ModelHandle {
    fn wrap_automaton(&self, label: &str, automaton: &Arc<Automaton>) -> ModelHandle {
        let (alphabet, mixture) =
            (self.model.alphabet.clone(), Mixture::from_automaton(label, automaton.clone()));
        Model { alphabet, mixture, held_out: None, provenance: None, compact_series: None }.into()
    }
}

#[wasm_bindgen]
impl ModelHandle {
    /// Returns the sizes of the model's compact series, or `undefined` if it has none.
    #[wasm_bindgen(js_name = listSizes, unchecked_return_type = "SeriesSummary | undefined")]
    pub fn list_sizes(&self) -> JsResult<Option<Ts<SeriesSummary>>> {
        self.model
            .compact_series
            .as_deref()
            .map(|series| to_js(&SeriesSummary::from_series(series)))
            .transpose()
    }

    /// Returns the model whose only automaton is the largest compact one with at most `max_state_count` states.
    #[wasm_bindgen(js_name = selectSize)]
    pub fn select_size(&self, max_state_count: usize) -> JsResult<ModelHandle> {
        let series =
            self.model.compact_series.as_ref().ok_or(Error::from(ModelFileError::MissingCompactSeries))?;
        Ok(self.wrap_automaton(MEMBER_LABEL, &series.find_size(max_state_count).automaton))
    }

    #[wasm_bindgen(js_name = listMembers, unchecked_return_type = "MemberSummary[]")]
    pub fn list_members(&self) -> JsResult<Vec<Ts<MemberSummary>>> {
        summarize_members(&self.model.mixture).iter().map(to_js).collect()
    }

    /// Returns the model whose only automaton is the member at `index` in the result of `listMembers`.
    #[wasm_bindgen(js_name = selectMember)]
    pub fn select_member(&self, index: usize) -> JsResult<ModelHandle> {
        let members = &self.model.mixture.members;
        let error = ModelFileError::UnknownMember { index, member_count: members.len() };
        let member = members.get(index).ok_or(Error::from(error))?;
        Ok(self.wrap_automaton(&member.label, &member.automaton))
    }
}
