//! Internal to Mote: the effect document, its limits, reading and saving.
