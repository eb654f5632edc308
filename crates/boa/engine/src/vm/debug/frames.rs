//! The frames of a paused script: their variables, and evaluation among them.
//!
//! A frame is known by its index from the bottom of the stack, which stays the same while the script is paused.

use coil_compiler::{Action, Home, Kind, ScopeRole, VisibleScope, VisibleVariable, bytecode::Reg};

use super::Site;
use crate::{
    Context, JsObject, JsResult, JsString, JsValue,
    builtins::function::{BoundFunction, OrdinaryFunction},
    host::{Origin, compile::thrown},
    js_error, js_string,
    property::PropertyKey,
    vm::{Code, Scope, Unit, stack::Frame},
};

/// A call in progress.
#[derive(Debug, Clone)]
pub struct DebugFrame {
    /// Its place on the stack.
    pub index: usize,
    /// Where it stands.
    pub site: Site,
    /// Where its function starts.
    pub start: Site,
    /// Its `this`.
    pub this: JsValue,
    /// What it is about to return.
    pub returned: Option<JsValue>,
}

/// The variables of one scope. One that is not initialised has no value.
#[derive(Debug, Clone)]
pub struct DebugScope {
    /// What it belongs to.
    pub role: ScopeRole,
    /// Whether it is the running function's, and not around that.
    pub is_own: bool,
    /// The name of its function.
    pub owner: JsString,
    /// Each name and value.
    pub variables: Vec<(JsString, Option<JsValue>)>,
}

/// Everything that holds the variables of a frame or a closure.
#[derive(Clone, Copy)]
struct Storage<'a> {
    registers: &'a [JsValue],
    scope: Option<&'a Scope>,
    unit: &'a Unit,
}

impl<'a> Storage<'a> {
    fn of(frame: &'a Frame, code: &'a Code) -> Self {
        Self { registers: frame.values(), scope: frame.scope.as_ref(), unit: &code.unit }
    }

    fn read(self, home: Home) -> Option<JsValue> {
        let value = match home {
            Home::Register(register) => self.registers.get(usize::from(register.0))?.clone(),
            Home::Slot(slot) => self.scope?.find(slot)?.get(),
            Home::Import(index) => self.unit.imports.get()?.items().get(index as usize)?.get()?,
            Home::Unset => return None,
        };
        (!value.is_uninitialized()).then_some(value)
    }

    fn describe(self, scope: VisibleScope) -> DebugScope {
        let named = scope.variables.into_iter().filter(|variable| !is_this(variable));
        let variables = named.map(|variable| (variable.name, self.read(variable.home))).collect();
        DebugScope { role: scope.role, is_own: scope.is_own, owner: scope.owner, variables }
    }
}

fn is_this(variable: &VisibleVariable) -> bool {
    variable.name == "this"
}

fn code_of(frame: &Frame) -> Option<boa_gc::Gc<Code>> {
    frame.body()?;
    Some(frame.values().first()?.as_object()?.immutable_data::<OrdinaryFunction>()?.code.clone())
}

fn visible_scopes(frame: &Frame, code: &Code) -> Vec<VisibleScope> {
    code.function.visible_scopes(frame.address(), frame.scopes)
}

fn this_of(frame: &Frame, code: &Code) -> JsValue {
    let (storage, kind) = (Storage::of(frame, code), code.function.kind());
    if matches!(kind, Kind::Arrow | Kind::DerivedConstructor) {
        let mut variables = visible_scopes(frame, code).into_iter().flat_map(|scope| scope.variables);
        return variables.find(is_this).and_then(|this| storage.read(this.home)).unwrap_or_default();
    }
    match storage.read(Home::Register(Reg::THIS)).unwrap_or_default() {
        this if this.is_null_or_undefined() && !code.function.is_strict() => {
            code.unit.realm.global_object().clone().into()
        }
        this => this,
    }
}

impl Context {
    fn script_frame(&self, index: usize) -> Option<(&Frame, boa_gc::Gc<Code>)> {
        let frame = self.vm.stack.frames().get(index)?;
        Some((frame, code_of(frame)?))
    }

    /// The innermost `limit` calls in the scripts that the debugger knows, innermost first.
    #[must_use]
    pub fn debug_frames(&self, limit: usize) -> Vec<DebugFrame> {
        let describe = |index: usize| {
            let (frame, code) = self.script_frame(index)?;
            self.debug_script(code.function.source().id())?;
            let stop = self.vm.debug.traps.stop_at(&code.function, frame.address());
            let offset = stop.map_or_else(|| code.function.offset_at(frame.address()), |stop| stop.offset);
            let returned = match stop.map(|stop| stop.action) {
                Some(Action::Return(register)) => {
                    let value = register.and_then(|it| Storage::of(frame, &code).read(Home::Register(it)));
                    Some(value.unwrap_or_default())
                }
                _ => None,
            };
            let (site, start) = (Site::new(&code, offset), Site::new(&code, code.function.range().start));
            Some(DebugFrame { index, site, start, this: this_of(frame, &code), returned })
        };
        (0..self.vm.stack.depth()).rev().filter_map(describe).take(limit).collect()
    }

    /// The scopes of a frame, innermost first, without the global ones.
    #[must_use]
    pub fn frame_scopes(&self, index: usize) -> Vec<DebugScope> {
        let Some((frame, code)) = self.script_frame(index) else { return Vec::new() };
        let storage = Storage::of(frame, &code);
        visible_scopes(frame, &code).into_iter().map(|scope| storage.describe(scope)).collect()
    }

    /// The variables that scripts have declared with `let`, `const` or `class` in the current realm.
    #[must_use]
    pub fn global_lexicals(&self) -> Vec<(JsString, Option<JsValue>)> {
        let lexicals = self.realm().lexicals();
        let describe = |key: PropertyKey| {
            let value = lexicals.properties().get(&key)?.value().filter(|it| !it.is_uninitialized()).cloned();
            Some((JsValue::from(key).as_string()?, value))
        };
        let keys = lexicals.borrow().shape().keys();
        keys.into_iter().filter_map(describe).collect()
    }

    fn write_register(&mut self, index: usize, register: Reg, value: JsValue) -> bool {
        self.turn_jit_off();
        let Some(frame) = self.vm.stack.frames().get(index) else { return false };
        let is_variable =
            (usize::from(Reg::FIRST_PARAMETER.0)..frame.values().len()).contains(&register.0.into());
        if is_variable {
            // SAFETY: the register is in the frame. The old value lives on, for an instruction that has borrowed it.
            let old = unsafe { frame.registers.add(register.0.into()).replace(value) };
            self.vm.debug.replaced.push(old);
        }
        is_variable
    }

    /// Assigns to a variable of the scope at `position` in [`frame_scopes`](Self::frame_scopes). False if it cannot.
    pub fn set_frame_variable(
        &mut self,
        index: usize,
        position: usize,
        name: &JsString,
        value: JsValue,
    ) -> bool {
        let Some((frame, code)) = self.script_frame(index) else { return false };
        let scope = visible_scopes(frame, &code).into_iter().nth(position);
        let mut variables = scope.into_iter().flat_map(|scope| scope.variables);
        match variables.find(|variable| variable.name == *name && !is_this(variable)).map(|it| it.home) {
            Some(Home::Register(register)) => self.write_register(index, register, value),
            Some(Home::Slot(slot)) => {
                frame.scope.as_ref().and_then(|scope| scope.find(slot)).map(|it| it.set(value)).is_some()
            }
            _ => false,
        }
    }

    /// Changes what a frame is about to return. False if it cannot.
    pub fn set_returned(&mut self, index: usize, value: JsValue) -> bool {
        let stop = self
            .script_frame(index)
            .and_then(|(frame, code)| self.vm.debug.traps.stop_at(&code.function, frame.address()));
        match stop.map(|stop| stop.action) {
            Some(Action::Return(Some(register))) => self.write_register(index, register, value),
            _ => false,
        }
    }

    /// Evaluates `text` as a direct `eval` in a frame would. The debugger is not told of it as a script.
    ///
    /// The variables that are in registers are copied to a scope for it, and those that it changes are copied back.
    pub fn evaluate_in_frame(&mut self, index: usize, text: JsString) -> JsResult<JsValue> {
        let gone = || js_error!(Error: "The frame cannot be evaluated in");
        let (frame, code) = self.script_frame(index).ok_or_else(gone)?;
        let (mut seen, mut copies) = (vec![js_string!("this")], Vec::new());
        for variable in visible_scopes(frame, &code).into_iter().flat_map(|scope| scope.variables) {
            if !seen.contains(&variable.name) {
                seen.push(variable.name.clone());
                copies.extend(matches!(variable.home, Home::Register(_) | Home::Unset).then_some(variable));
            }
        }
        let read = |copy: &VisibleVariable| match copy.home {
            Home::Unset => JsValue::undefined(),
            home => Storage::of(frame, &code).read(home).unwrap_or(JsValue::UNINITIALIZED),
        };
        let before: Vec<_> = copies.iter().map(read).chain([this_of(frame, &code)]).collect();
        copies.push(VisibleVariable { name: js_string!("this"), home: Home::Unset, is_constant: true });
        let place = code.function.eval_place(frame.address(), frame.scopes, &copies).ok_or_else(gone)?;
        let scope = Scope::new(frame.scope.clone(), before.len() as u32, 0);
        scope.variables().iter().zip(&before).for_each(|(slot, value)| slot.set(value.clone()));

        let outer = self.enter_realm(code.unit.realm.clone());
        let script =
            self.interruptibly(|interrupt| coil_compiler::compile_eval(text, Some(&place), interrupt));
        let result = script.and_then(|script| script.map_err(thrown)).and_then(|script| {
            let unit = Unit::new(&Origin::default(), self);
            unit.referrer.get_or_init(|| code.unit.referrer.get().cloned().unwrap_or_default());
            if let Some(imports) = code.unit.imports.get() {
                unit.imports.get_or_init(|| imports.clone());
            }
            self.run_evaluation(script, unit, Some(scope.clone()), false)
        });
        let result = result.map_err(|error| self.materialize(error));
        self.enter_realm(outer);

        for ((copy, slot), old) in copies.iter().zip(scope.variables()).zip(&before) {
            if let Home::Register(register) = copy.home
                && !slot.get().is_identical(old)
            {
                self.write_register(index, register, slot.get());
            }
        }
        result
    }

    /// Runs `text` as a script of the current realm. In a `console`, a line may declare a `let` or a `const` again.
    pub fn evaluate_for_debugger(&mut self, text: JsString, is_console: bool) -> JsResult<JsValue> {
        let script = self.interruptibly(|interrupt| coil_compiler::compile_script(text, interrupt))?;
        let script = script.map_err(thrown)?;
        self.refuse_effect_if(!script.globals.lexicals.is_empty())?;
        for (name, _) in script.globals.lexicals.iter().filter(|_| is_console) {
            self.realm().lexicals().properties().remove(&name.clone().into());
        }
        let unit = Unit::of_script(&Origin::default(), self);
        self.run_evaluation(script, unit, None, !self.vm.debug.effects.are_forbidden)
    }

    fn run_evaluation(
        &mut self,
        script: coil_compiler::Script,
        unit: boa_gc::Gc<Unit>,
        scope: Option<Scope>,
        is_reported: bool,
    ) -> JsResult<JsValue> {
        let globals = &script.globals;
        let names = [&globals.variables, &globals.functions, &globals.block_functions];
        self.refuse_effect_if(names.iter().any(|names| !names.is_empty()))?;
        self.declare_globals(globals, scope.is_some())?;
        let code = Code::new(script.body, unit);
        if is_reported {
            self.report_script(&code);
        }
        OrdinaryFunction::create(code, scope).call(&self.global_object().into(), &[], self)
    }
}

/// Where a script's function starts.
#[must_use]
pub fn function_site(function: &JsObject) -> Option<Site> {
    let code = &function.immutable_data::<OrdinaryFunction>()?.code;
    Some(Site::new(code, code.function.range().start))
}

/// The scopes that a script's function has closed over, innermost first.
#[must_use]
pub fn closure_scopes(function: &JsObject) -> Option<Vec<DebugScope>> {
    let OrdinaryFunction { code, scope, .. } = function.immutable_data::<OrdinaryFunction>()?;
    let storage = Storage { registers: &[], scope: scope.as_ref(), unit: &code.unit };
    Some(code.function.scopes_around(0).into_iter().map(|scope| storage.describe(scope)).collect())
}

/// The target, the `this` and the arguments of a bound function.
#[must_use]
pub fn bound_parts(function: &JsObject) -> Option<(JsObject, JsValue, Vec<JsValue>)> {
    let bound = function.immutable_data::<BoundFunction>()?;
    Some((bound.target_function().clone(), bound.this().clone(), bound.args().to_vec()))
}

/// The name and the value of each private field.
#[must_use]
pub fn private_fields(object: &JsObject) -> Vec<(JsString, JsValue)> {
    let (shape, mut fields) = (object.borrow().shape().clone(), Vec::new());
    let public = shape.keys();
    shape.for_each_property(|key, slot| {
        if let Some(symbol) = key.as_symbol()
            && let Some(name) = symbol.description().filter(|name| name.code_unit_at(0) == Some(b'#'.into()))
            && !public.contains(&symbol.into())
        {
            fields.push((name, object.stored(slot.index)));
        }
    });
    fields
}
