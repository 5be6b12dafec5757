//! What the tests of several commands share.

use std::sync::Arc;

use super::Context;
use crate::engine::SimdLevel;
use crate::scenario::Scenario;

pub(super) fn context() -> Context {
    Context::new(Some(1), SimdLevel::Auto, Arc::default(), ()).unwrap()
}

/// Nothing is rolled in this fight, so it lasts 120 / `blow` rounds, rounded up. The target asks for six.
pub(super) fn drill(blow: u32) -> Scenario {
    let rules = "stat blow: whole = 0\nhero turn { hit(self.blow) }\nmonster turn { }";
    let text = format!(
        "rules = {{ file = 'drill.rules', text = '''{rules}''' }}\nfights = 1000\n\
         heroes.knight = {{ health = 1, blow = {blow} }}\nmonsters.dummy.health = 120\n\
         [[targets]]\nname = 'six'\nrounds_mean = {{ min = 5.5, max = 6.5 }}"
    );
    Scenario::parse(&text).unwrap()
}
