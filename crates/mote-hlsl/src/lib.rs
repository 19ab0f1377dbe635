//! Internal to Mote: HLSL to a module that mote-kernel links.
