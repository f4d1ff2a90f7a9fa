//! The tests that a field can be put to.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::str::FromStr;

use serde_json::Value;

/// The longer signs first, since each of the others is the start of one.
const SIGNS: [(&str, &[Ordering]); 7] = [
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    ("<", &[Less]),
    (">", &[Greater]),
    ("=", &[Equal]),
];

/// Something that is so of a field at some ticks.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// It is not what it was, or it has come or gone.
    Changed,
    /// It is or holds a NaN or an infinity.
    NonFinite,
    /// It stands in one of these relations to that value.
    Compared(&'static [Ordering], Value),
}

impl Condition {
    /// Whether it holds of a field that has gone from `before` to `now`. `None` is a field that is
    /// not there.
    pub fn holds(&self, before: Option<&Value>, now: Option<&Value>) -> bool {
        match self {
            Self::Changed => before != now,
            Self::NonFinite => now.is_some_and(is_non_finite),
            Self::Compared(allowed, other) => now.is_some_and(|now| match compare(now, other) {
                Some(order) => allowed.contains(&order),
                None => !self.needs_number() && allowed.contains(&Less),
            }),
        }
    }

    /// Whether it asks which of two is the greater.
    pub fn needs_number(&self) -> bool {
        matches!(self, Self::Compared(allowed, _) if allowed.contains(&Less) != allowed.contains(&Greater))
    }
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut signs = SIGNS.into_iter();
        match (text, signs.find_map(|(sign, allowed)| Some((allowed, text.strip_prefix(sign)?)))) {
            ("changed", _) => Ok(Self::Changed),
            ("non_finite", _) => Ok(Self::NonFinite),
            (_, Some((allowed, value))) => {
                let value: Value = serde_json::from_str(value).map_err(|error| {
                    format!("the value is not JSON ({error}); a name needs quotes")
                })?;
                let is_number = value.is_number();
                Some(Self::Compared(allowed, value))
                    .filter(|condition| is_number || !condition.needs_number())
                    .ok_or_else(|| format!("`{text}` needs a number"))
            }
            _ => Err(format!(
                "expected `changed`, `non_finite` or a comparison such as `< 0`, found `{text}`"
            )),
        }
    }
}

/// A value as a number. Those that JSON lacks are text.
pub fn number(value: &Value) -> Option<f64> {
    match value.as_str() {
        Some(text @ ("NaN" | "inf" | "-inf")) => text.parse().ok(),
        _ => value.as_f64(),
    }
}

fn is_non_finite(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(is_non_finite),
        Value::Object(fields) => fields.values().any(is_non_finite),
        _ => number(value).is_some_and(|number| !number.is_finite()),
    }
}

/// `1` is `1.0`, at any depth. Only numbers are ever less or greater.
fn compare(value: &Value, other: &Value) -> Option<Ordering> {
    let whole = |value: &Value| value.as_number()?.as_i128();
    let same = |(a, b): (&Value, &Value)| compare(a, b) == Some(Equal);
    let is_same = match (value, other) {
        _ if value == other => true,
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(same),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same((a, b))))
        }
        _ => {
            let exact = whole(value).zip(whole(other)).map(|(a, b)| a.cmp(&b));
            return exact.or_else(|| number(value)?.partial_cmp(&number(other)?));
        }
    };
    is_same.then_some(Equal)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_is_compared_by_what_it_means() {
        for (value, text, expected) in [
            (json!(-1), "< 0", true),
            (json!(0.0), "<0", false),
            (json!(0.0), "<= 0", true),
            (json!("-inf"), "< 0", true),
            (json!("NaN"), ">= 0", false),
            (json!("NaN"), "!= 0", true),
            (json!(u64::MAX), "> 18446744073709551614", true),
            (json!([1.0, 2.0]), "== [1, 2]", true),
            (json!("Calm"), "!= \"Calm\"", false),
            (json!(true), "= false", false),
            (json!({"place": [0.0, "inf"]}), "non_finite", true),
            (json!("infinity"), "non_finite", false),
        ] {
            let condition: Condition = text.parse().unwrap();
            assert_eq!(condition.holds(None, Some(&value)), expected, "{value} {text}");
            assert!(!condition.holds(Some(&value), None), "{text}");
        }
        for bad in ["< \"a\"", "== Calm", "<", "odd"] {
            assert!(bad.parse::<Condition>().is_err(), "{bad}");
        }
    }
}
