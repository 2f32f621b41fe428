// A JupyterLab extension, small enough to need no build step.
(() => {
  // A lesson, its sheet and the solutions share one file name. So the tab of a notebook whose
  // title begins "Exercises" or "Solutions" shows that word, whatever folder the file is in.
  function labelTabs(app) {
    document.head.appendChild(document.createElement("style")).textContent = ["Exercises", "Solutions"]
      .map((word) => `.lm-TabBar-tab[data-sheet="${word}"] .lm-TabBar-tabLabel::before
        { content: "${word} "; font-weight: bold }`)
      .join("\n");
    async function label(panel) {
      await panel.context.ready;
      const opening = panel.context.model.cells?.get(0)?.sharedModel.source ?? "";
      const sheet = opening.match(/^# (Exercises|Solutions)\b/)?.[1];
      if (sheet) panel.title.dataset = { ...panel.title.dataset, sheet };
    }
    app.docRegistry.addWidgetExtension("Notebook", { createNew: (panel) => void label(panel) });
  }

  // ipywidgets does not tie a slider to its label, so a screen reader would say only "slider".
  // Name them all: a widget gets a class of ours, such as "explorer", only once it is on the page.
  function nameSliders() {
    function name(handle) {
      const slider = handle.closest(".widget-slider");
      const words = slider?.querySelector(".widget-label").textContent.trim();
      if (!words) return;
      handle.setAttribute("aria-label", words);
      slider.querySelector(".widget-readout").setAttribute("aria-label", `value of ${words}`);
    }
    new MutationObserver((changes) => {
      for (const added of changes.flatMap((change) => [...change.addedNodes])) {
        added.querySelectorAll?.(".noUi-handle").forEach(name);
      }
    }).observe(document.body, { childList: true, subtree: true });
  }

  // ipywidgets marks its widgets when their kernel restarts, but not when it is shut down or changed.
  function markStoppedWidgets(app) {
    const mark = (widget) => widget.classList.add("jupyter-widgets-disconnected");
    function watch(panel) {
      panel.sessionContext.kernelChanged.connect((_, { oldValue }) => {
        if (!oldValue || panel.isDisposed) return;
        // A cell that is not on the page yet has its outputs already, but outside its own node.
        for (const cell of panel.content.widgets) {
          cell.outputArea?.node.querySelectorAll(".jupyter-widgets").forEach(mark);
        }
      });
    }
    app.docRegistry.addWidgetExtension("Notebook", { createNew: watch });
  }

  const plugins = [
    { id: "glm-notebooks-tabs:label", autoStart: true, activate: labelTabs },
    { id: "glm-notebooks-tabs:sliders", autoStart: true, activate: nameSliders },
    { id: "glm-notebooks-tabs:stopped", autoStart: true, activate: markStoppedWidgets },
  ];
  (window._JUPYTERLAB ??= {})["glm-notebooks-tabs"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugins }),
  };
})();
