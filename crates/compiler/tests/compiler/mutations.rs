//! Programs with words dropped, added and swapped never panic. One that passes its check compiles and verifies.

use coil_compiler::{compile_module, compile_script};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{instructions, verify_all};

/// Their tokens have spaces between them.
const PROGRAMS: [&str; 10] = [
    "function f ( a , { b = 1 , ... c } , ... d ) { var a ; return arguments . length + eval ( a ) }",
    "class A extends B { #a = 1 ; static { this . #a ++ } get #b ( ) { } constructor ( ) { super ( ... a ) } }",
    "x = { async * [ k ] ( ) { for await ( const [ a , , b ] of yield * c ) await super . x } , __proto__ : a }",
    "a : for ( let i = 0 ; i < 9 ; i ++ ) try { continue a } catch ( e ) { ( ) => i } finally { break }",
    "with ( a ) switch ( b ) { case 1 : let c ; default : function g ( ) { delete c ; c ( ) } }",
    "f = async ( a , [ b ] = c ) => { await using d = a ?. b ?. ( ) ; ( { a , b : c . d } = b ) }",
    "t `a${ b }\\u${ c }` ; x ??= / [/] /g . y ( 0x1Fn , 1_0.5e3 , 'é\\u{1F600}' ) ? new C : - 1",
    "import a , { b as c } from 'x' with { type : 'json' } ; export default class { } export { c }",
    "function * g ( ) { do [ a = yield , ... b ] = c ; while ( a in b ) ; for ( var k in a ) return k }",
    "if ( typeof a == 'string' ) function h ( ) { new . target } else throw import ( a ) /* 😀 */ \n -- b",
];

fn program() -> impl Strategy<Value = String> {
    let words: Vec<&str> = PROGRAMS.iter().flat_map(|program| program.split(' ')).collect();
    let edits = prop::collection::vec((0..5, any::<Index>(), select(words)), 0..3);
    (select(&PROGRAMS[..]), edits).prop_map(|(program, edits)| {
        let mut words: Vec<&str> = program.split(' ').collect();
        for (edit, place, word) in edits {
            let at = place.index(words.len());
            match edit {
                0 => words[at] = "",
                1 => words.insert(at, word),
                2 => words[at] = word,
                3 => words[at] = word.get(..word.len() / 2).unwrap_or(word),
                _ => words.truncate(at + 1),
            }
        }
        words.join(" ")
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 10_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_accepted_verifies(text in program()) {
        let never = &mut || false;
        let tops = [
            compile_script(text.as_str().into(), never).map(|script| script.body),
            compile_script(format!("function outer() {{ {text} }}").into(), never).map(|script| script.body),
            compile_module(text.as_str().into(), never).map(|module| module.body),
        ];
        for top in tops.into_iter().flatten() {
            for (address, name) in instructions(&top) {
                prop_assert!(name != "Call" || top.culprit_at(address).is_some());
            }
            prop_assert_eq!(verify_all(top), Ok(()));
        }
    }
}
