//! Reading and editing JSON of unknown shape, such as a manifest. Nothing here panics.

use json_patch::jsonptr::{Pointer, Token};
use serde_json::{Map, Value};

/// Every path is a JSON pointer, such as `/spec/replicas`. Readers treat what is missing or of another type as empty.
pub trait JsonExt {
    fn at(&self, pointer: &str) -> &Value;
    fn text(&self, pointer: &str) -> &str;
    fn items(&self, pointer: &str) -> &[Value];
    fn items_mut(&mut self, pointer: &str) -> &mut [Value];
    /// Sets a nested field, making maps on the way. Unlike the index operator, it replaces what is not a map.
    fn set(&mut self, pointer: &str, value: impl Into<Value>);
    fn unset(&mut self, pointer: &str) -> Option<Value>;
}

impl JsonExt for Value {
    fn at(&self, pointer: &str) -> &Value {
        self.pointer(pointer).unwrap_or(&Value::Null)
    }

    fn text(&self, pointer: &str) -> &str {
        self.at(pointer).as_str().unwrap_or_default()
    }

    fn items(&self, pointer: &str) -> &[Value] {
        items(self.at(pointer))
    }

    fn items_mut(&mut self, pointer: &str) -> &mut [Value] {
        self.pointer_mut(pointer).and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
    }

    fn set(&mut self, pointer: &str, value: impl Into<Value>) {
        let slot = keys(pointer).fold(self, |parent, key| {
            if !parent.is_object() {
                *parent = Value::Object(Map::new());
            }
            &mut parent[key]
        });
        *slot = value.into();
    }

    fn unset(&mut self, pointer: &str) -> Option<Value> {
        self.pointer_mut(pointer.rsplit_once('/')?.0)?.as_object_mut()?.remove(&keys(pointer).last()?)
    }
}

/// The items of a list; none for anything else.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A JSON merge patch, but for lists whose items all have names. Those are merged item by item.
pub fn merge_by_name(base: &mut Value, patch: Value) {
    let name = |item: &Value| ["name", "container"].iter().find_map(|key| item[key].as_str().map(str::to_owned));
    match (base, patch) {
        (Value::Object(base), Value::Object(patch)) => {
            for (key, value) in patch {
                match value {
                    Value::Null => drop(base.remove(&key)),
                    value => merge_by_name(base.entry(key).or_insert(Value::Null), value),
                }
            }
        }
        (Value::Array(base), Value::Array(patch)) if base.iter().chain(&patch).all(|item| name(item).is_some()) => {
            for item in patch {
                match base.iter_mut().find(|present| name(present) == name(&item)) {
                    Some(present) => merge_by_name(present, item),
                    None => base.push(item),
                }
            }
        }
        (base, patch) => *base = patch,
    }
}

/// The pointer to `key` below `parent`. The key may be any text, such as an annotation's name with its slash.
pub fn pointer(parent: &str, key: &str) -> String {
    format!("{parent}/{}", Token::new(key).encoded())
}

/// The pointer that goes down these keys.
pub fn pointer_to(keys: impl IntoIterator<Item: AsRef<str>>) -> String {
    keys.into_iter().fold(String::new(), |parent, key| pointer(&parent, key.as_ref()))
}

fn keys(pointer: &str) -> impl Iterator<Item = String> {
    Pointer::parse(pointer).into_iter().flat_map(Pointer::tokens).map(|token| token.decoded().into_owned())
}
