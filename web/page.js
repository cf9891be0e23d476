// Loads the program, and runs what is the page's own: the snippets, and the keys that stay the browser's.
// This is no module, so that it runs from a file too, and can say why the program does not.
'use strict';

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
function element(selector, within = document) {
    return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** The program calls this too. */
function openLibrary() {
    /** @type {HTMLDialogElement} */ (element('#library')).showModal();
    element('#engines :checked').focus();
}

function showChosenEngine() {
    const chosen = element('#engines :checked').getAttribute('value');
    for (const section of document.querySelectorAll('[data-engine]')) {
        section.toggleAttribute('hidden', section.getAttribute('data-engine') !== chosen);
    }
}

/** @param {HTMLElement} button */
async function copy(button) {
    const block = /** @type {HTMLElement} */ (button.closest('.block'));
    const code = element('pre', block);
    document.querySelectorAll('.block output').forEach((output) => output.replaceChildren());
    try {
        await navigator.clipboard.writeText(code.textContent);
        element('output', block).textContent = 'Copied';
    } catch {
        // A page that is not served over HTTPS has no clipboard.
        getSelection()?.selectAllChildren(code);
        element('output', block).textContent = 'Selected, for you to copy';
    }
}

/** @param {KeyboardEvent} event */
function shareKey(event) {
    if (!(event.target instanceof HTMLCanvasElement)) {
        return;
    }
    const leavesCanvas = event.shiftKey && event.key === 'Tab';
    if (event.altKey || event.ctrlKey || event.metaKey || leavesCanvas) {
        // These are the browser's, and the program does not hear them.
        event.stopPropagation();
    } else if (/^(Tab| |Backspace|F1|F11|Arrow.*)$/.test(event.key)) {
        // These are the program's, and the browser would act on them too.
        event.preventDefault();
    }
}

/**
 * Where the program has said what went wrong, its words are better than the page's.
 * @param {string} text
 */
function explain(text) {
    element('#message').textContent ||= text;
}

async function load() {
    try {
        await (await import(new URL('framestamp.js', location.href).href)).default();
    } catch (error) {
        const advice = location.protocol === 'file:'
            ? 'The page must come from a web server, not from a file.'
            : 'Check the connection, and reload the page.';
        explain(`framestamp could not be loaded: ${error}\n\n${advice}`);
        throw error;
    }
}

/** @type {Record<string, (button: HTMLElement) => void>} */
const ACTIONS = { library: openLibrary, copy, reload: () => location.reload() };

for (const button of document.querySelectorAll('button')) {
    const action = button.dataset.action;
    if (action) {
        button.addEventListener('click', () => ACTIONS[action](button));
    }
}
element('#engines').addEventListener('change', showChosenEngine);
addEventListener('keydown', shareKey, { capture: true });
// The event does not bubble.
addEventListener('webglcontextlost', () => {
    explain('error: the browser took the GPU away (the WebGL context was lost).');
}, { capture: true });
// By then a browser has put back the choice that was made before a reload.
addEventListener('pageshow', showChosenEngine);
load();
