//! Outcomes to bytes: tables of typed cells for programs, and text and pages for people.

pub(crate) mod chart;
pub(crate) mod check;
pub(crate) mod compare;
pub(crate) mod explain;
mod figures;
mod groups;
pub(crate) mod number;
pub(crate) mod page;
pub(crate) mod replay;
pub(crate) mod review;
pub(crate) mod run;
pub(crate) mod shell;
pub(crate) mod shift;
pub(crate) mod table;
pub(crate) mod text;
pub(crate) mod tune;
pub(crate) mod unit;
pub(crate) mod weights;
