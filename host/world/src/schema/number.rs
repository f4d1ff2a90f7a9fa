//! Reads and writes numbers of a type that is only known at run time.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Wide enough for any number, exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wide {
    Whole(i128),
    Real(f64),
}

macro_rules! numbers {
    ($($whole:ident $whole_type:ident),*; $($real:ident $real_type:ident),*) => {
        /// A type of number.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        #[allow(missing_docs, reason = "they are Rust's own")]
        pub enum Number {
            $($whole,)*
            $($real,)*
        }

        impl Number {
            /// Its size in bytes.
            pub fn size(self) -> usize {
                match self {
                    $(Self::$whole => size_of::<$whole_type>(),)*
                    $(Self::$real => size_of::<$real_type>(),)*
                }
            }

            /// The least and greatest value of an integer type; `None` for a float.
            pub fn bounds(self) -> Option<(i128, i128)> {
                match self {
                    $(Self::$whole => Some(($whole_type::MIN.into(), $whole_type::MAX.into())),)*
                    $(Self::$real => None,)*
                }
            }

            pub(crate) fn read(self, bytes: &[u8]) -> Wide {
                let bytes = &bytes[..self.size()];
                match self {
                    $(Self::$whole => Wide::Whole(bytemuck::pod_read_unaligned::<$whole_type>(bytes).into()),)*
                    $(Self::$real => Wide::Real(bytemuck::pod_read_unaligned::<$real_type>(bytes).into()),)*
                }
            }

            /// Writes the value if it fits. A float may round a fraction, but never a whole number.
            pub(crate) fn write(self, value: Wide, bytes: &mut [u8]) -> Option<()> {
                let bytes = &mut bytes[..self.size()];
                match self {
                    $(Self::$whole => {
                        bytes.copy_from_slice(&$whole_type::try_from(value.whole()?).ok()?.to_ne_bytes());
                    })*
                    $(Self::$real => {
                        let narrow = value.real() as $real_type;
                        let fits = match value {
                            Wide::Whole(whole) => narrow as i128 == whole,
                            Wide::Real(real) => narrow.is_finite() == real.is_finite(),
                        };
                        fits.then(|| bytes.copy_from_slice(&narrow.to_ne_bytes()))?;
                    })*
                }
                Some(())
            }
        }

        impl fmt::Display for Number {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str(match self {
                    $(Self::$whole => stringify!($whole_type),)*
                    $(Self::$real => stringify!($real_type),)*
                })
            }
        }
    };
}
numbers!(U8 u8, U16 u16, U32 u32, U64 u64, I8 i8, I16 i16, I32 i32, I64 i64; F32 f32, F64 f64);

impl Number {
    /// The number as JSON. NaN and the infinities, which JSON lacks, become text.
    pub(crate) fn to_json(self, bytes: &[u8]) -> Value {
        match self.read(bytes) {
            Wide::Whole(whole) => {
                i64::try_from(whole).map_or_else(|_| (whole as u64).into(), Value::from)
            }
            Wide::Real(real) if !real.is_finite() => real.to_string().into(),
            // Through its shortest text, so that 0.97 does not show as 0.9700000286102295.
            Wide::Real(real) if self == Self::F32 => {
                let short = (real as f32).to_string().parse::<f64>().ok();
                short.filter(|short| *short as f32 == real as f32).unwrap_or(real).into()
            }
            Wide::Real(real) => real.into(),
        }
    }

    /// Writes a JSON number if it fits. `1` and `1.0` are the same.
    pub(crate) fn write_json(self, value: &Value, bytes: &mut [u8]) -> Option<()> {
        let wide = match value.as_number()?.as_i128() {
            Some(whole) if self.bounds().is_some() => Wide::Whole(whole),
            _ => Wide::Real(value.as_f64()?),
        };
        self.write(wide, bytes)
    }
}

impl Wide {
    fn whole(self) -> Option<i128> {
        match self {
            Self::Whole(whole) => Some(whole),
            Self::Real(real) => (real.fract() == 0.0).then_some(real as i128),
        }
    }

    pub(crate) fn real(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Real(real) => real,
        }
    }
}
