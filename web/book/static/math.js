// MathJax's settings. The files that they name are listed in assets.py.
window.MathJax = {
  loader: { load: ["input/tex-base", "[tex]/ams", "output/chtml", "a11y/assistive-mml"] },
  tex: { packages: ["base", "ams"] },
  chtml: { matchFontHeight: false, scale: 1.04 },
  startup: { elements: [".math"] },
};
