//! Bindings for a parsed sample.

use std::cell::OnceCell;
use std::sync::Arc;

use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::io::sample::report::ParseReport;
use crate::sample::corpus::Corpus;
use crate::sample::options::ReadOptions;
use crate::sample::table::Sample;
use crate::view::parse_report::ParseReportView;
use crate::wasm::interop::{JsResult, to_js};

#[wasm_bindgen]
pub struct SampleHandle {
    pub(crate) sample: Arc<Sample>,
    report: ParseReportView,
    /// Built on first use, because a sample that is only scored does not need it.
    corpus: OnceCell<Arc<Corpus>>,
}

/// Parses a sample file in any format.
#[wasm_bindgen(js_name = readSample)]
pub fn read_sample(bytes: &[u8], options: Ts<ReadOptions>) -> JsResult<SampleHandle> {
    Ok(Sample::read(bytes, &options.to_rust()?)?.into())
}

impl From<(Sample, ParseReport)> for SampleHandle {
    fn from((sample, report): (Sample, ParseReport)) -> Self {
        let report = ParseReportView::new(&sample, report);
        SampleHandle { sample: sample.into(), report, corpus: OnceCell::new() }
    }
}

impl SampleHandle {
    /// Returns a handle to the same sample whose runs learn from `corpus` instead.
    pub(crate) fn with_corpus(&self, corpus: Arc<Corpus>) -> SampleHandle {
        SampleHandle { sample: self.sample.clone(), report: self.report.clone(), corpus: corpus.into() }
    }

    pub(crate) fn corpus(&self) -> &Arc<Corpus> {
        self.corpus.get_or_init(|| Arc::new(self.sample.corpus()))
    }
}

#[wasm_bindgen]
impl SampleHandle {
    /// How the sample was parsed.
    pub fn reading(&self) -> JsResult<Ts<ParseReportView>> {
        to_js(&self.report)
    }
}
