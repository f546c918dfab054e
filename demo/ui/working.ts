/** Whether Explore has a run going, which would spoil a race's times. */
export const explore = { working: false };
