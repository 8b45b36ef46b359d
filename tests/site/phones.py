"""What every page must satisfy on a phone: no text is under 11 px, and no control covers text."""

FIND_FAULTS = """async () => {
    await document.fonts.ready;
    // Labels are sized by a ResizeObserver, which runs after the frame's callbacks.
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const article = document.querySelector("article");
    const isVisible = (element) => element.checkVisibility({ visibilityProperty: true });
    // The page scrolls under a fixed or sticky bar, so only the bar's own controls can cover it.
    const findBar = (element) => {
        while (element && !["fixed", "sticky"].includes(getComputedStyle(element).position)) {
            element = element.parentElement;
        }
        return element;
    };
    const selector = "button, input, select, textarea, [role=slider], .md-button, .md-code__nav";
    const controls = [...article.querySelectorAll(selector)]
        .filter(isVisible)
        .map((control) => [control, control.getBoundingClientRect()]);
    const overlap = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;

    const faults = new Set();
    const range = new Range();
    const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
        const [parent, text] = [node.parentElement, node.data.trim().slice(0, 40)];
        if (!text || !isVisible(parent)) continue;
        const { a, b } = parent.getScreenCTM?.() ?? new DOMMatrix();
        const size = parseFloat(getComputedStyle(parent).fontSize) * Math.hypot(a, b);
        if (size < 11) faults.add(`<${parent.localName}> "${text}" is under 11 px: ${size}`);
        range.selectNode(node);
        const lines = [...range.getClientRects()];
        for (const [control, box] of controls) {
            if (control.contains(node) || !lines.some((line) => overlap(line, box))) continue;
            if (findBar(control) !== findBar(parent)) continue;
            faults.add(`${control.cloneNode().outerHTML.slice(0, 80)} covers "${text}"`);
        }
    }
    return [...faults];
}"""


def assert_readable_on_phone(page):
    """Checks the article in its current state, so unfold its details first."""
    faults = page.evaluate(FIND_FAULTS)
    assert not faults, "\n".join(faults)
