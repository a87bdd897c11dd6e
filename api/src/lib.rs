//! The custom resources of dsc-operator.
