// Asks the server that sent the page.
"use strict";

const IS_ANSWERED = true;
const NO_ANSWER = "The lab does not answer, so the figures below are out of date. Is `filterlab lab --serve` still running?";

const ask = async (address) => (await fetch(location.pathname + address)).text();

/** The server would finish its work anyway. */
function hurry() {}

