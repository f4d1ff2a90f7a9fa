//! Makes the system's maths give the same bits wherever it is called from.
//!
//! Where LLVM sees constants reach `sin` or `powf`, it works the result out itself, or puts in a
//! cheaper formula, and the last bits differ from the call's. What it sees depends on what it
//! inlines, so a preview would differ from its build. Told that these are no built-ins, it calls them.
//! Link-time optimisation forgets that.

const FUNCTIONS: &str = "pow exp exp2 expm1 log log2 log10 log1p cbrt hypot sin cos tan asin acos \
                         atan atan2 sinh cosh tanh asinh acosh atanh";

/// The methods of floats that come to them.
pub const MATHS_METHODS: &str = "powi powf exp exp2 exp_m1 ln ln_1p log log2 log10 cbrt hypot sin cos \
                                 tan sin_cos asin acos atan atan2 sinh cosh tanh asinh acosh atanh";

/// The argument for rustc.
pub fn steady_maths() -> String {
    let spellings = |name: String| {
        [format!("llvm.{name}.f32"), format!("llvm.{name}.f64"), format!("{name}f"), name]
    };
    let names = FUNCTIONS.split(' ').map(str::to_owned).flat_map(spellings);
    let names = names.chain(["f32", "f64"].map(|float| format!("llvm.powi.{float}.i32")));
    let options: Vec<_> = names.map(|name| format!("-force-attribute={name}:nobuiltin")).collect();
    format!("-Cllvm-args={}", options.join(" "))
}
