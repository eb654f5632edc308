//! Metrics, traces, profiles and reports.
