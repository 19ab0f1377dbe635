//! Internal to Mote: the device, assets, camera and post-processing that the editor and the commands share.
