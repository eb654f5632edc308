//! An assignment to a call, as in `f() = 1`. Old code has these, so it parses, and throws if it runs.

use boa_ast::expression::Identifier;
use boa_ast::expression::access::{PropertyAccess, SimplePropertyAccess};
use boa_ast::{Expression, Spanned};
use boa_interner::Interner;

/// If `target` is a call, a property of its result whose key is a variable that cannot exist.
/// So the call runs, and then a `ReferenceError` is thrown.
pub(super) fn assignable(target: Expression, interner: &mut Interner) -> Expression {
    if !matches!(target.flatten(), Expression::Call(_)) {
        return target;
    }
    let missing = Identifier::new(interner.get_or_intern("The target of this assignment"), target.span());
    PropertyAccess::from(SimplePropertyAccess::new(target, Expression::from(missing))).into()
}
