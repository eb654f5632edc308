//! Properties of the engine's own parsers: JSON and dates.

use boa_engine::{Context, JsString, JsValue};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

/// Calls the function that `source` evaluates to.
fn call(source: &str, argument: impl Into<JsValue>) -> Result<JsValue, String> {
    let context = &mut Context::default();
    let function = context.eval(source).unwrap().as_callable().unwrap();
    function.call(&JsValue::undefined(), &[argument.into()], context).map_err(|error| error.to_string())
}

fn document() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        any::<i16>().prop_map(|whole| Value::from(f64::from(whole) + 0.25)),
        any::<Vec<char>>().prop_map(|chars| String::from_iter(chars).into()),
    ];
    leaf.prop_recursive(4, 40, 6, |member| {
        prop_oneof![
            prop::collection::vec(member.clone(), 0..6).prop_map(Value::from),
            prop::collection::vec(("[ab01é]{0,2}", member), 0..6).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 200, ..ProptestConfig::default() })]

    #[test]
    fn json_survives_parsing_and_writing(document in document()) {
        let written = call("(text) => JSON.stringify(JSON.parse(text))", JsString::from(format!("{document:#}"))).unwrap();
        let text = written.as_string().unwrap().to_std_string().unwrap();
        prop_assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), document);
    }

    #[test]
    fn json_accepts_what_another_parser_accepts(text in r#"(\[|\]|\{"a":|\}|,|"|\\|-|0|1|\.|null| ){1,6}"#) {
        let ours = call("JSON.parse", JsString::from(text.as_str()));
        prop_assert_eq!(ours.is_ok(), serde_json::from_str::<Value>(&text).is_ok());
        prop_assert!(ours.err().is_none_or(|error| error.starts_with("SyntaxError")));
    }

    #[test]
    fn a_date_is_read_back_from_each_of_its_spellings(seconds in -2_000_000_000_i64..200_000_000_000) {
        let check = "(time) => ['toISOString', 'toUTCString'].every((way) => Date.parse(new Date(time)[way]()) === time)";
        prop_assert_eq!(call(check, seconds * 1000), Ok(true.into()));
    }

    #[test]
    fn any_text_is_a_whole_time_or_not_a_date(text in r"([0-9]{1,12}|[-+:.,/ ()TZ]|jan|pm|GMT|一){0,12}") {
        let time = call("Date.parse", JsString::from(text)).unwrap().as_number().unwrap();
        prop_assert!(time.is_nan() || (time.fract() == 0.0 && time.abs() <= 8.64e15));
    }
}
