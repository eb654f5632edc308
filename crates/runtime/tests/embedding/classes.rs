use std::sync::Arc;

use coiljs::{Class, Instance, Module, Runtime, Value};

use crate::{app, code_of, with_globals};

struct Stack(Vec<i32>);

fn host() -> Module {
    let stack = Class::new("Stack")
        .constructor(|(items,): (Option<Vec<i32>>,)| Ok(Stack(items.unwrap_or_default())))
        .method("pop", |stack, ()| Ok(stack.0.pop()))
        .method("take", |stack, (other,): (Instance<Stack>,)| Ok(other.with(|it| stack.0.append(&mut it.0))?))
        .method("copy", |stack, ()| Ok(Instance::new(Stack(stack.0.clone()))))
        .method_with("each", |scope, this, (visit,): (Value,)| {
            let items = this.with(|stack| stack.0.clone())?;
            Ok(items.into_iter().try_for_each(|item| scope.call::<()>(&visit, (item,)))?)
        })
        .future("sum", |this, ()| async move { Ok(this.with(|stack| stack.0.iter().sum::<i32>())?) })
        .getter("size", |stack| Ok(stack.0.len()))
        .setter("size", |stack, size| {
            stack.0.resize(size, 0);
            Ok(())
        });
    Module::new().class(stack).class(Class::<Arc<()>>::new("Token"))
}

#[test]
fn a_class_has_methods_and_properties_and_can_be_extended() {
    let script = "(async () => {
        class Deep extends Stack { get top() { return this.copy().pop() } }
        const [deep, sizes] = [new Deep([1, 2]), []];
        deep.take(new Stack([3, 4]));
        deep.size = 3;
        deep.each(() => sizes.push(deep.size));
        const { inspect } = require('node:util');
        return [deep.top, await deep.sum(), sizes, deep.copy() instanceof Stack, inspect(deep.copy())].join(' ');
    })()";
    assert_eq!(with_globals(host()).eval::<String>(script).unwrap(), "3 6 3,3,3 true Stack {}");
}

#[test]
fn misuse_of_a_class_is_an_error() {
    let mut runtime = with_globals(host());
    assert_eq!(code_of(runtime.eval::<()>("Stack.prototype.pop.call({})")), "ERR_INVALID_THIS");
    assert_eq!(code_of(runtime.eval::<()>("new Token()")), "ERR_ILLEGAL_CONSTRUCTOR");
    let mut failure = |script| runtime.eval::<()>(script).unwrap_err().to_string();
    assert_eq!(failure("Stack()"), "TypeError: Class constructor Stack cannot be invoked without 'new'");
    assert_eq!(
        failure("new Stack().take({})"),
        "TypeError: invalid type: expected an instance of Stack, at arguments[0]"
    );
    assert_eq!(failure("var one = new Stack([1]); one.take(one)"), "Error: the Stack is already in use");
    assert_eq!(runtime.eval::<i32>("one.pop()").unwrap(), 1);
    let global = runtime.global();
    assert!(
        runtime.set(&global, "it", Instance::new(1_u8)).unwrap_err().to_string().contains("no class for u8")
    );
}

#[test]
fn a_value_is_dropped_when_it_is_collected_or_its_runtime_ends() {
    let token = Arc::new(());
    let mut runtime = Runtime::builder().globals(host()).flags(["--expose-gc"]).build().unwrap();
    let global = runtime.global();
    for name in ["plain", "circular", "kept"] {
        runtime.set(&global, name, Instance::new(token.clone())).unwrap();
    }
    assert_eq!(Arc::strong_count(&token), 4);
    runtime.eval::<()>("circular.self = circular; plain = circular = null").unwrap();
    runtime.eval::<()>("gc()").unwrap();
    assert_eq!(Arc::strong_count(&token), 2);
    let _neighbours = [(); 8].map(|()| crate::runtime());
    drop(runtime);
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn a_panic_in_a_drop_harms_nothing() {
    struct Explosive;
    impl Drop for Explosive {
        fn drop(&mut self) {
            std::panic::resume_unwind(Box::new("boom"));
        }
    }
    let class = Class::new("Explosive").constructor(|()| Ok(Explosive));
    let mut runtime = with_globals(Module::new().class(class));
    assert_eq!(runtime.eval::<u8>("for (let n = 0; n < 9; n++) new Explosive(); 1").unwrap(), 1);
}

#[test]
fn an_instance_crosses_threads_by_reference() {
    let handle =
        app("export const shorten = (stack) => (stack.pop(), stack)").globals(host()).spawn().unwrap();
    let stack = Instance::new(Stack(vec![1, 2]));
    let returned: Instance<Stack> = handle.call("app", "shorten", (stack.clone(),)).wait().unwrap();
    returned.with(|it| it.0.push(5)).unwrap();
    assert_eq!(stack.with(|it| it.0.clone()).unwrap(), [1, 5]);
}
