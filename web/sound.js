// Starts the sound on the player's first press, since a browser allows it only then, and stops it
// while the tab is hidden.
//
// The game's audio library does not hand out its AudioContext, so this catches that as it is made.
// It must run before rearview.js, which looks the class up as it loads.

const contexts = [];

if (globalThis.AudioContext) {
  globalThis.AudioContext = class extends AudioContext {
    constructor(options) {
      super(options);
      contexts.push(this);
    }
  };
}

function playIfVisible() {
  for (const context of contexts) {
    if (document.hidden) context.suspend();
    else context.resume();
  }
}

for (const event of ["keydown", "pointerdown", "pointerup", "gamepadconnected", "visibilitychange"]) {
  addEventListener(event, playIfVisible, { capture: true });
}
