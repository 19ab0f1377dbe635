//! The plug-in, in a game with Bevy's default plug-ins. `MOTE` names the `mote` program.

mod drawing;
mod game;
mod playing;
