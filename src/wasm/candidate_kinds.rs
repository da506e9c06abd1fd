//! Bindings for the display names of `auto`'s candidates.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::view::candidate_kinds::{self, CandidateKindInfo};
use crate::wasm::interop::{JsResult, to_js};

#[wasm_bindgen(js_name = listCandidateKinds, unchecked_return_type = "CandidateKindInfo[]")]
pub fn list_candidate_kinds() -> JsResult<Vec<Ts<CandidateKindInfo>>> {
    candidate_kinds::list_candidate_kinds().iter().map(to_js).collect()
}
