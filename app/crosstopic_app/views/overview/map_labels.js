// Shows the topics' labels from afar and the sub-themes' close up, and hides any that would cover another or be cut.
// It also keeps the zoom, which would be lost whenever the figure changes: Streamlit then makes a new chart.
export default function ({ data }) {
    const CLOSE = 0.62; // of the map's width
    const zooms = (window.crosstopicZooms ??= {});

    // Only a zoom or a pan is remembered. A redraw may reset the axes at any time, and is followed by putting them back.
    const keepZoom = (chart) => {
        if (chart.crosstopicMap === data.map || !chart.on) return;
        chart.crosstopicMap = data.map;
        const ranges = ({ xaxis, yaxis }) => ({ "xaxis.range": [...xaxis.range], "yaxis.range": [...yaxis.range] });
        const restore = () => {
            const zoom = zooms[data.map];
            if (zoom && JSON.stringify(zoom) !== JSON.stringify(ranges(chart._fullLayout))) {
                window.Plotly?.relayout(chart, structuredClone(zoom));
            }
        };
        chart.on("plotly_relayout", (change) => {
            if (Object.keys(change).some((key) => /^[xy]axis/.test(key))) zooms[data.map] = ranges(chart._fullLayout);
        });
        chart.on("plotly_react", restore);
        zooms[data.map] ??= ranges(chart._fullLayout);
        restore();
    };

    const arrange = (chart) => {
        const notes = chart.layout.annotations;
        const [left, right] = chart._fullLayout.xaxis.range;
        const isClose = notes.some((note) => note.name === "part") && right - left < CLOSE;
        // A topic's label that had no room on the whole map is named "screen", and takes whatever room is left.
        const kinds = isClose ? ["part", "screen"] : [undefined, "screen"];
        const rank = (label) => kinds.indexOf(notes[label.dataset.index]?.name);
        const frame = chart.getBoundingClientRect();
        const taken = [...chart.querySelectorAll(".modebar")].map((tools) => tools.getBoundingClientRect());
        for (const label of [...chart.querySelectorAll(".annotation")].sort((a, b) => rank(a) - rank(b))) {
            const box = label.getBoundingClientRect();
            const covers = (other) =>
                box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom;
            const cut = Math.max(frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom);
            const isShown = rank(label) >= 0 && cut < 3 && !taken.some(covers);
            if (isShown) taken.push(box);
            label.style.opacity = isShown ? 1 : 0;
        }
    };

    // Plotly draws the labels anew at each step of a zoom, and Streamlit replaces the chart at will.
    const timer = setInterval(() => {
        const chart = document.querySelector(".st-key-scroll-document_map .js-plotly-plot");
        if (!chart?.layout?.annotations || !chart._fullLayout?.xaxis) return;
        if (!chart._fullLayout.xaxis.fixedrange) keepZoom(chart);
        arrange(chart);
    }, 120);
    return () => clearInterval(timer);
}
