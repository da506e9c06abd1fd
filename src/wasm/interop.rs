//! Conversion of values, errors and panics for JavaScript.

use std::sync::Mutex;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Error;
use crate::error::read::ReadError;
use crate::view::read_choices::ReadChoicesView;

pub(crate) type JsResult<T> = Result<T, JsException>;

/// A JavaScript `Error`. One that comes from an [`Error`] also has that error's `code`, the name of the
/// `setting` if a setting's value was rejected, and the `choices` if read options could resolve it.
pub struct JsException(JsValue);

impl<E: std::error::Error + 'static> From<E> for JsException {
    fn from(error: E) -> Self {
        let exception = js_sys::Error::new(&error.to_string());
        if let Some(error) = (&error as &dyn std::error::Error).downcast_ref::<Error>() {
            // Setting a property of a new, extensible object cannot fail.
            let _ = js_sys::Reflect::set(&exception, &"code".into(), &error.code().into());
            if let Error::Read(ReadError { choices: Some(choices), .. }) = error
                && let Ok(choices) = to_js(&ReadChoicesView::from(&**choices))
            {
                let _ = js_sys::Reflect::set(&exception, &"choices".into(), &choices.into());
            }
            if let Error::Learn(error) = error
                && let Some(setting) = error.invalid_setting()
            {
                let _ = js_sys::Reflect::set(&exception, &"setting".into(), &setting.into());
            }
        }
        JsException(exception.into())
    }
}

impl From<JsException> for JsValue {
    fn from(exception: JsException) -> Self {
        exception.0
    }
}

/// Converts `value` to plain JavaScript data. Maps become objects.
pub(crate) fn to_js<T: Tsify + Serialize>(value: &T) -> JsResult<Ts<T>> {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true);
    Ok(Ts::new_unchecked(value.serialize(&serializer)?))
}

static LAST_PANIC: Mutex<Option<String>> = Mutex::new(None);

/// A panic reaches JavaScript as a trap without a message, so this hook logs and stores the message.
#[wasm_bindgen(start)]
fn install_panic_hook() {
    std::panic::set_hook(Box::new(|panic| {
        web_sys::console::error_1(&panic.to_string().into());
        if let Ok(mut last_panic) = LAST_PANIC.lock() {
            *last_panic = Some(panic.to_string());
        }
    }));
}

#[wasm_bindgen(js_name = getLastPanic)]
pub fn get_last_panic() -> Option<String> {
    LAST_PANIC.lock().ok()?.clone()
}

#[wasm_bindgen(typescript_custom_section)]
const STATE_TYPE_DECLARATION: &str = "export type State = number;";
