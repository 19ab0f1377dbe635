//! Internal to Mote: the editor's window, panels and undo.
