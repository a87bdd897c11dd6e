//! A program that uses every public item of release 0.1.0, as strictly as a user could.
//!
//! It must compile and pass unchanged. To let a type grow, give it a successor and deprecate it.

#![allow(deprecated)]

mod enums;
mod functions;
mod structs;

use std::{
    fmt::Debug,
    hash::Hash,
    panic::{RefUnwindSafe, UnwindSafe},
};

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

trait Plain: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {}

impl<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static> Plain for T {}

// A call to one of these compiles only if the type has the traits.
const fn is_data<T: Plain + PartialEq + Serialize + DeserializeOwned + JsonSchema>() {}
const fn has_default<T: Default>() {}
const fn is_copy<T: Plain + Copy>() {}
const fn is_eq<T: Eq>() {}
const fn is_key<T: Ord + Hash>() {}
