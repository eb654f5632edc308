//! The instruction set. Each instruction is defined once, here.
//!
//! Unless its description says otherwise, an instruction reads all of its inputs before it writes `dst`, so
//! `dst` may be one of them, and it leaves `dst` alone if it throws. An input that is *taken* holds no useful
//! value afterwards. The *hole* is the value of a binding that is not initialised, and scripts never see it.

use super::operands::{
    Arguments, Cache, Child, Definition, ErrorKind, Jump, LiteralId, Name, NamePrefix, Pair, Reg, Run, Slot,
    TypeName,
};

super::encoding::instructions! {
    // Constants and registers.

    /// `dst = undefined`.
    LoadUndefined { dst: Reg }
    /// `dst = null`.
    LoadNull { dst: Reg }
    /// Puts the hole in `dst`.
    LoadHole { dst: Reg }
    /// `dst = value`.
    LoadBool { dst: Reg, value: bool }
    /// `dst = value`.
    LoadInt { dst: Reg, value: i32 }
    /// `dst = value`, for a number that is not a 32-bit integer.
    LoadNumber { dst: Reg, value: f64 }
    /// `dst = string`.
    LoadString { dst: Reg, string: Name }
    /// Evaluates a big integer, a regular expression, or the strings of a tagged template.
    LoadLiteral { dst: Reg, literal: LiteralId }
    /// `dst` becomes the realm's global `this`.
    LoadGlobalThis { dst: Reg }
    /// `dst` becomes the number of arguments, for a function that uses `arguments` only for its `length`.
    LoadArgumentCount { dst: Reg }
    /// Sets each register to `undefined`.
    Clear { registers: Run }
    /// `dst = src`.
    Copy { dst: Reg, src: Reg }
    /// `dst = src`, which is taken. They differ.
    Move { dst: Reg, src: Reg }
    /// Throws a `ReferenceError` if `src` is the hole. The name `this` has a message of its own.
    CheckInitialized { src: Reg, name: Name }

    // Captured variables. A frame starts in the scope that its function was made in.

    /// Enters a new scope of `len` slots. The first `holes` hold the hole, and the rest `undefined`.
    PushScope { len: u32, holes: u32 }
    /// Leaves the current scope. A return needs none of these.
    PopScope {}
    /// Replaces the current scope with a copy, for the next turn of a `for (let …)`.
    CopyScope {}
    /// Reads a slot, which may hold the hole.
    GetScoped { dst: Reg, slot: Slot }
    /// Reads a slot, and throws as `CheckInitialized` does.
    GetScopedChecked { dst: Reg, slot: Slot, name: Name }
    /// Writes a slot.
    SetScoped { slot: Slot, src: Reg }
    /// Reads the binding for `Module::imports[import]`, and throws as `CheckInitialized` does.
    GetImport { dst: Reg, import: u32, name: Name }

    // Global variables: the lexical ones of all scripts, and then the global object's properties.

    /// Reads a global. A missing one throws, or is `undefined` if `in_typeof`.
    GetGlobal { dst: Reg, name: Name, cache: Cache, in_typeof: bool }
    /// Assigns to a global.
    SetGlobal { name: Name, src: Reg, cache: Cache, strict: bool }
    /// Initialises one of `Globals::lexicals`.
    InitGlobalLexical { name: Name, src: Reg }
    /// Initialises one of `Globals::functions`.
    InitGlobalFunction { name: Name, src: Reg, deletable: bool }
    /// Assigns to one of `Globals::block_functions`, unless it could not be declared.
    SetGlobalBlockFunction { name: Name, src: Reg }
    /// `dst = delete name`.
    DeleteGlobal { dst: Reg, name: Name }

    // `with`, and the variables that a sloppy `eval` declares.

    /// Makes the object that holds a function's variables from `eval`. It has no prototype.
    NewVariables { dst: Reg }
    /// Jumps if `object` has the property `name`, and, if `is_with`, `Symbol.unscopables` does not hide it.
    JumpIfBinding { object: Reg, name: Name, is_with: bool, target: Jump }
    /// `GetBindingValue` of an object environment.
    GetBinding { dst: Reg, object: Reg, name: Name, strict: bool }
    /// `SetMutableBinding` of an object environment.
    SetBinding { object: Reg, name: Name, src: Reg, strict: bool }

    // Properties. A `name` here is never an array index.

    /// `dst = object.name`.
    GetField { dst: Reg, object: Reg, name: Name, cache: Cache }
    /// `dst = object.length`. It is `GetField` with a short cut for arrays and strings.
    GetLength { dst: Reg, object: Reg, cache: Cache }
    /// Readies a call: `base = object.name`, and the next register becomes `object`, which may be that register.
    GetMethod { base: Pair, object: Reg, name: Name, cache: Cache }
    /// `object.name = src`.
    SetField { object: Reg, name: Name, src: Reg, cache: Cache, strict: bool }
    /// `CreateDataPropertyOrThrow(object, name, src)`.
    DefineField { object: Reg, name: Name, src: Reg, cache: Cache }
    /// `dst = object[key]`.
    GetElement { dst: Reg, object: Reg, key: Reg }
    /// `dst = object[index]`, where `index` is below 2^31.
    GetIndex { dst: Reg, object: Reg, index: u32 }
    /// `object[key] = src`.
    SetElement { object: Reg, key: Reg, src: Reg, strict: bool }
    /// Defines a property of a literal, a class or an instance. A key that is an object is converted first.
    Define { object: Reg, key: Reg, src: Reg, kind: Definition, enumerable: bool }
    /// `dst = delete object[key]`.
    Delete { dst: Reg, object: Reg, key: Reg, strict: bool }
    /// `dst = key in object`.
    In { dst: Reg, key: Reg, object: Reg }
    /// `dst = object.[[GetPrototypeOf]]()`, for a home object or a derived constructor.
    GetPrototype { dst: Reg, object: Reg }
    /// `__proto__: src` in a literal.
    SetLiteralPrototype { object: Reg, src: Reg }
    /// `dst = super.name`, where `start` is the home object's prototype and may be `null`.
    GetSuperField { dst: Reg, start: Reg, this: Reg, name: Name, cache: Cache }
    /// `dst = super[key]`.
    GetSuperElement { dst: Reg, start: Reg, this: Reg, key: Reg }
    /// `super[key] = src`.
    SetSuperElement { start: Reg, this: Reg, key: Reg, src: Reg, strict: bool }

    // Private names, which are values that live in hidden variables. A class with private methods has one as its brand.

    /// Makes a private name. `description` is `#x` for a field, and the class's name for a brand.
    NewPrivateName { dst: Reg, description: Name }
    /// `dst = object.#name`, for a field.
    GetPrivate { dst: Reg, object: Reg, name: Reg, cache: Cache }
    /// `object.#name = src`, for a field.
    SetPrivate { object: Reg, name: Reg, src: Reg, cache: Cache }
    /// Gives `object` the field or the brand, and throws if it has it.
    AddPrivate { object: Reg, name: Reg, src: Reg, cache: Cache }
    /// Throws unless `object` has the brand.
    CheckBrand { object: Reg, brand: Reg, cache: Cache }
    /// `dst = #name in object`, for a field or a brand. `text` is `#name`, for the message if `object` is not one.
    InPrivate { dst: Reg, object: Reg, name: Reg, text: Name, cache: Cache }

    // Literals, functions and classes.

    /// `dst = {}`.
    NewEmptyObject { dst: Reg }
    /// Makes an object with the `Literal::Keys` `keys` and the `values`, which are taken.
    NewObject { dst: Reg, keys: LiteralId, values: Run }
    /// Makes an array of the `values`, which are taken. A hole is an elision.
    NewArray { dst: Reg, values: Run }
    /// Appends `src`, which may be the hole, to an array that no script has seen.
    ArrayPush { array: Reg, src: Reg }
    /// Appends what iterating `src` gives to an array that no script has seen.
    ArraySpread { array: Reg, src: Reg }
    /// `dst` becomes an array of what iterating `src` gives. It may be `src` itself, so the call must follow at once.
    SpreadArguments { dst: Reg, src: Reg }
    /// `CopyDataProperties(object, src, excluded)`. The keys are primitives.
    CopyProperties { object: Reg, src: Reg, excluded: Run }
    /// Makes a function that closes over the current scope.
    NewFunction { dst: Reg, function: Child }
    /// Makes a class's constructor in `dst` and its prototype in the next register. `parent` is the hole if it has none.
    NewClass { dst: Pair, constructor: Child, parent: Reg }
    /// Names a new function or class after a computed key, which is a primitive. It comes before a class's members.
    SetFunctionName { function: Reg, key: Reg, prefix: NamePrefix }
    /// Replaces a sloppy function's `arguments` with one that is tied to the `Literal::ParameterSlots` in the current scope.
    MapArguments { arguments: Reg, slots: LiteralId }

    // Operators.

    /// `dst = left + right`.
    Add { dst: Reg, left: Reg, right: Reg }
    /// `dst = left - right`.
    Sub { dst: Reg, left: Reg, right: Reg }
    /// `dst = left * right`.
    Mul { dst: Reg, left: Reg, right: Reg }
    /// `dst = left / right`.
    Div { dst: Reg, left: Reg, right: Reg }
    /// `dst = left % right`.
    Rem { dst: Reg, left: Reg, right: Reg }
    /// `dst = left ** right`.
    Pow { dst: Reg, left: Reg, right: Reg }
    /// `dst = left & right`.
    BitAnd { dst: Reg, left: Reg, right: Reg }
    /// `dst = left | right`.
    BitOr { dst: Reg, left: Reg, right: Reg }
    /// `dst = left ^ right`.
    BitXor { dst: Reg, left: Reg, right: Reg }
    /// `dst = left << right`.
    Shl { dst: Reg, left: Reg, right: Reg }
    /// `dst = left >> right`.
    Shr { dst: Reg, left: Reg, right: Reg }
    /// `dst = left >>> right`.
    Ushr { dst: Reg, left: Reg, right: Reg }
    /// `dst = left + right`.
    AddInt { dst: Reg, left: Reg, right: i32 }
    /// `dst = left - right`.
    SubInt { dst: Reg, left: Reg, right: i32 }
    /// `dst = left * right`.
    MulInt { dst: Reg, left: Reg, right: i32 }
    /// `dst = left / right`.
    DivInt { dst: Reg, left: Reg, right: i32 }
    /// `dst = left % right`.
    RemInt { dst: Reg, left: Reg, right: i32 }
    /// `dst = left & right`.
    BitAndInt { dst: Reg, left: Reg, right: i32 }
    /// `dst = left | right`.
    BitOrInt { dst: Reg, left: Reg, right: i32 }
    /// `dst = left << right`.
    ShlInt { dst: Reg, left: Reg, right: i32 }
    /// `dst = left >> right`.
    ShrInt { dst: Reg, left: Reg, right: i32 }
    /// `dst = left >>> right`.
    UshrInt { dst: Reg, left: Reg, right: i32 }
    /// `dst = ToNumeric(src) + 1`.
    Increment { dst: Reg, src: Reg }
    /// `dst = ToNumeric(src) - 1`.
    Decrement { dst: Reg, src: Reg }
    /// `dst = variable++`. They differ.
    PostIncrement { dst: Reg, variable: Reg }
    /// `dst = variable--`. They differ.
    PostDecrement { dst: Reg, variable: Reg }
    /// `dst = -src`.
    Negate { dst: Reg, src: Reg }
    /// `dst = ~src`.
    BitNot { dst: Reg, src: Reg }
    /// `dst = !src`.
    Not { dst: Reg, src: Reg }
    /// `dst = typeof src`.
    TypeOf { dst: Reg, src: Reg }
    /// `dst = +src`.
    ToNumber { dst: Reg, src: Reg }
    /// `dst = ToString(src)`.
    ToString { dst: Reg, src: Reg }
    /// `dst = ToObject(src)`, for `with`.
    ToObject { dst: Reg, src: Reg }
    /// Converts `src` to a property key if it is an object. Converting a primitive cannot be observed, and is put off.
    ToKey { dst: Reg, src: Reg }
    /// As `ToKey`, for `object[key] += …`. It only copies `key` if `object` is nullish, since that error comes first.
    ToElementKey { dst: Reg, object: Reg, key: Reg }
    /// Joins the `parts`, which are strings and are taken.
    Concat { dst: Reg, parts: Run }
    /// `dst = (left == right) === when`.
    Equal { dst: Reg, left: Reg, right: Reg, when: bool }
    /// `dst = (left === right) === when`.
    StrictEqual { dst: Reg, left: Reg, right: Reg, when: bool }
    /// `dst = left < right`.
    Less { dst: Reg, left: Reg, right: Reg }
    /// `dst = left <= right`.
    LessEqual { dst: Reg, left: Reg, right: Reg }
    /// `dst = left > right`.
    Greater { dst: Reg, left: Reg, right: Reg }
    /// `dst = left >= right`.
    GreaterEqual { dst: Reg, left: Reg, right: Reg }
    /// `dst = left instanceof right`.
    InstanceOf { dst: Reg, left: Reg, right: Reg, cache: Cache }

    // Jumps. One with `when` is taken if its test gives that. A jump backwards polls for interrupts.

    /// Always jumps.
    Goto { target: Jump }
    /// Jumps if `src` is truthy.
    JumpIfTrue { src: Reg, target: Jump }
    /// Jumps if `src` is falsy.
    JumpIfFalse { src: Reg, target: Jump }
    /// Tests `src === undefined`.
    JumpUndefined { src: Reg, when: bool, target: Jump }
    /// Tests `src === null`.
    JumpNull { src: Reg, when: bool, target: Jump }
    /// Tests `src == null`.
    JumpNullish { src: Reg, when: bool, target: Jump }
    /// Tests `src === value`.
    JumpBool { src: Reg, value: bool, when: bool, target: Jump }
    /// Tests `typeof src === name`.
    JumpTypeOf { src: Reg, name: TypeName, when: bool, target: Jump }
    /// Tests `left == right`.
    JumpEqual { left: Reg, right: Reg, when: bool, target: Jump }
    /// Tests `left === right`.
    JumpStrictEqual { left: Reg, right: Reg, when: bool, target: Jump }
    /// Tests `left === right`.
    JumpStrictEqualInt { left: Reg, right: i32, when: bool, target: Jump }
    /// Tests `left === right`.
    JumpStrictEqualString { left: Reg, right: Name, when: bool, target: Jump }
    /// Tests `left < right`.
    JumpLess { left: Reg, right: Reg, when: bool, target: Jump }
    /// Tests `left <= right`.
    JumpLessEqual { left: Reg, right: Reg, when: bool, target: Jump }
    /// Tests `left > right`.
    JumpGreater { left: Reg, right: Reg, when: bool, target: Jump }
    /// Tests `left >= right`.
    JumpGreaterEqual { left: Reg, right: Reg, when: bool, target: Jump }
    /// Tests `left < right`.
    JumpLessInt { left: Reg, right: i32, when: bool, target: Jump }
    /// Tests `left <= right`.
    JumpLessEqualInt { left: Reg, right: i32, when: bool, target: Jump }
    /// Tests `left > right`.
    JumpGreaterInt { left: Reg, right: i32, when: bool, target: Jump }
    /// Tests `left >= right`.
    JumpGreaterEqualInt { left: Reg, right: i32, when: bool, target: Jump }
    /// Goes where `Bytecode::switches[table]` sends `src`, by `===`, or else on to the next instruction. It does not poll.
    Switch { src: Reg, table: u32 }

    // Calls. The callee's frame starts at `arguments.base`, so every register from there up is lost.

    /// Calls with `this` undefined. The register for `this` need not be set.
    Call { dst: Reg, arguments: Arguments }
    /// Calls with the `this` that is in its register.
    CallMethod { dst: Reg, arguments: Arguments }
    /// As `CallMethod`. Its one argument is an array, with no holes, of the real ones.
    CallSpread { dst: Reg, arguments: Arguments }
    /// `new`. The register for `this` need not be set.
    New { dst: Reg, arguments: Arguments }
    /// `super(…)`, with `new.target` in the register for `this`.
    Construct { dst: Reg, arguments: Arguments }
    /// As `Construct`, with one argument as for `CallSpread`.
    ConstructSpread { dst: Reg, arguments: Arguments }
    /// As `CallMethod`, or `CallSpread` if `spread`. But if the callee is `eval`, it is a direct one in the `Literal::Eval` `place`.
    CallEval { dst: Reg, arguments: Arguments, place: LiteralId, spread: bool }
    /// Gives a sloppy function an object for `this`. One that never uses `this` needs none.
    CoerceThis {}
    /// Throws unless `src`, a derived constructor's `this`, is the hole.
    CheckThisUnbound { src: Reg }
    /// Returns `src`. Under `new`, a value that is not an object gives way to the register for `this`.
    Return { src: Reg }
    /// Returns `undefined`, as `Return` does.
    ReturnUndefined {}
    /// Returns from a derived constructor, whose `this` may be the hole. Its errors are thrown in the caller.
    ReturnDerived { src: Reg, this: Reg }
    /// `dst = import(specifier, options)`.
    Import { dst: Reg, specifier: Reg, options: Reg }
    /// `dst = import.source(specifier, options)`.
    ImportSource { dst: Reg, specifier: Reg, options: Reg }
    /// `dst = import.meta`.
    ImportMeta { dst: Reg }

    // Exceptions. `Bytecode::handlers` catch them, and `finally` is compiled from jumps.

    /// `throw src`.
    Throw { src: Reg }
    /// Throws on an exception that was only passing through.
    Rethrow { src: Reg }
    /// Throws a new error.
    ThrowError { kind: ErrorKind, message: Name }
    /// Throws if `src`, which is to be destructured, is `null` or `undefined`.
    CheckDestructurable { src: Reg }
    /// Throws unless `src`, which an iterator's method returned, is an object.
    CheckIteratorResult { src: Reg }

    // Iteration. The two registers of an `iterator` are the interpreter's own. It marks them as done when the iterator
    // ends or throws, so a handler that closes it may cover the instructions that step it.

    /// `GetIterator(src, sync)`.
    GetIterator { iterator: Pair, src: Reg }
    /// Puts the next value in `dst` and jumps. If there is none, or the iterator is done, `dst` is left alone.
    IteratorNext { dst: Reg, iterator: Pair, target: Jump }
    /// Puts the next value in `dst`, or `undefined` if there is none or the iterator is done.
    IteratorValue { dst: Reg, iterator: Pair }
    /// Steps the iterator for an elision, without reading the value.
    IteratorSkip { iterator: Pair }
    /// Makes an array of the values that are left.
    IteratorRest { dst: Reg, iterator: Pair }
    /// Closes the iterator unless it is done. If `is_throwing`, whatever that throws or returns is ignored.
    IteratorClose { iterator: Pair, is_throwing: bool }
    /// `GetIterator`, for `yield*` and `for await`, which call its methods themselves: the iterator, and then its `next`.
    GetIteratorRecord { record: Pair, src: Reg, is_async: bool }
    /// Starts `for (… in src)`. `null` and `undefined` have no keys.
    ForInStart { state: Reg, src: Reg }
    /// Puts the next key in `dst` and jumps, if there is one.
    ForInNext { dst: Reg, state: Reg, target: Jump }

    // Suspending. Only the first `live` registers are kept meanwhile.

    /// Makes the generator, once the parameters are bound, and returns it. Its first `next` goes on from here.
    StartGenerator { live: u16 }
    /// Yields `src`. `next(v)` goes on with `v` in `dst`, `throw(v)` throws here, and `return(v)` jumps with `v` in `dst`.
    /// An async generator awaits `src` before, and the `v` of `return` after, by instructions of its own.
    Yield { dst: Reg, src: Reg, live: u16, on_return: Jump }
    /// Yields for `yield*`, and goes on with `v` in `dst` and 0, 1 or 2 in the next register for `next`, `throw` or `return`.
    /// `src` is the inner iterator's result in a generator, and that result's value in an async generator.
    YieldDelegated { dst: Pair, src: Reg, live: u16 }
    /// Makes the promise of an async function or module, in `Bytecode::coroutine`. It comes before anything that can throw.
    StartAsync {}
    /// `dst = await src`.
    Await { dst: Reg, src: Reg, live: u16 }
    /// Ends an async function or module: resolves its promise with `src`. Generators of both kinds end with `Return`.
    AsyncReturn { src: Reg }
    /// Ends an async function or module: rejects its promise with `src`. A handler around the body leads here.
    AsyncThrow { src: Reg }

    // `using`.

    /// Makes an empty list of a block's resources.
    NewResources { dst: Reg }
    /// Adds `src` to the `resources`.
    AddResource { resources: Reg, src: Reg, is_async: bool }
    /// Notes that the block, or an awaited disposal, threw `src`.
    RecordError { resources: Reg, src: Reg }
    /// Disposes of resources until one must be awaited: then it jumps, with what to await in `dst`.
    /// When none is left, it throws what was recorded, if anything.
    Dispose { dst: Reg, resources: Reg, target: Jump }

    /// Adds one to `Bytecode::counts[counter]`. Only code that is compiled for coverage has it.
    Count { counter: u32 }

    /// The `debugger` statement. A debugger also writes this opcode over those of other instructions, as a trap.
    Debugger {}
}
