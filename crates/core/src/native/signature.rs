//! Lets a plain Rust function be called with JavaScript arguments.

use super::{Context, FromArg, IntoJs, JsArgs, JsResult, JsValue};

/// The values of one call, taken in order.
pub struct Arguments<'a> {
    /// A method's first parameter.
    pub(super) this: Option<&'a JsValue>,
    pub(super) values: &'a [JsValue],
    pub(super) names: &'a [&'static str],
    pub(super) taken: usize,
}

impl<'a> Arguments<'a> {
    #[inline]
    pub(super) fn new(this: Option<&'a JsValue>, values: &'a [JsValue], names: &'a [&'static str]) -> Self {
        Self { this, values, names, taken: 0 }
    }

    #[inline(always)]
    fn next(&mut self) -> (&'a JsValue, &'static str) {
        self.this.take().map(|this| (this, "this")).unwrap_or_else(|| {
            self.taken += 1;
            (self.values.get_or_undefined(self.taken - 1), self.names.get(self.taken - 1).unwrap_or(&"value"))
        })
    }

    #[inline(always)]
    fn take<T: FromArg>(&mut self, context: &mut Context) -> JsResult<T> {
        let (value, name) = self.next();
        T::from_arg(value, name, context)
    }
}

/// A function of [`FromArg`] parameters, and perhaps a last `&mut Context`.
/// `Shape` only tells the implementations apart.
pub trait Signature<Shape>: Copy + 'static {
    type Output;

    fn call(self, arguments: Arguments<'_>, context: &mut Context) -> JsResult<Self::Output>;
}

/// A function that can run on the pool, since its parameters and result can cross threads.
pub trait Work<Shape>: Copy + Send + 'static {
    type Output: IntoJs + Send + 'static;

    /// Checks the arguments now, and returns the call to make later.
    fn prepare(
        self,
        arguments: Arguments<'_>,
        context: &mut Context,
    ) -> JsResult<impl FnOnce() -> Self::Output + Send + 'static>;
}

pub struct WithContext;

macro_rules! signatures {
    ($(($($name:ident: $type:ident),*))*) => {$(
        impl<Z, R, $($type: FromArg),*> Signature<($($type,)*)> for Z
        where
            Z: Fn($($type),*) -> R + Copy + 'static,
        {
            type Output = R;

            #[allow(unused_mut, unused_variables)]
            fn call(self, mut arguments: Arguments<'_>, context: &mut Context) -> JsResult<R> {
                Ok(self($(arguments.take::<$type>(context)?),*))
            }
        }

        impl<Z, R, $($type: FromArg),*> Signature<[(WithContext, $($type,)*); 0]> for Z
        where
            Z: Fn($($type,)* &mut Context) -> R + Copy + 'static,
        {
            type Output = R;

            #[allow(unused_mut, unused_variables)]
            fn call(self, mut arguments: Arguments<'_>, context: &mut Context) -> JsResult<R> {
                Ok(self($(arguments.take::<$type>(context)?,)* context))
            }
        }

        impl<Z, R, $($type: FromArg + Send + 'static),*> Work<($($type,)*)> for Z
        where
            Z: Fn($($type),*) -> R + Copy + Send + 'static,
            R: IntoJs + Send + 'static,
        {
            type Output = R;

            #[allow(unused_mut, unused_variables)]
            fn prepare(
                self,
                mut arguments: Arguments<'_>,
                context: &mut Context,
            ) -> JsResult<impl FnOnce() -> R + Send + 'static> {
                $(let $name = arguments.take::<$type>(context)?;)*
                Ok(move || self($($name),*))
            }
        }
    )*};
}

signatures! {
    ()
    (a: A)
    (a: A, b: B)
    (a: A, b: B, c: C)
    (a: A, b: B, c: C, d: D)
    (a: A, b: B, c: C, d: D, e: E)
    (a: A, b: B, c: C, d: D, e: E, f: F)
    (a: A, b: B, c: C, d: D, e: E, f: F, g: G)
    (a: A, b: B, c: C, d: D, e: E, f: F, g: G, h: H)
}
