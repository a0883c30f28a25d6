// Shows the topics' labels from afar and the sub-themes' close up, and hides any that would cover another.
export default function () {
    const CLOSE = 0.62; // of the map's width
    const arrange = () => {
        const chart = document.querySelector(".st-key-scroll-document_map .js-plotly-plot");
        if (!chart?.layout?.annotations || !chart._fullLayout?.xaxis) return;
        const [left, right] = chart._fullLayout.xaxis.range;
        const hasParts = chart.layout.annotations.some((note) => note.name === "part");
        const isClose = hasParts && right - left < CLOSE;
        const taken = [];
        for (const label of chart.querySelectorAll(".annotation")) {
            const isPart = chart.layout.annotations[label.dataset.index]?.name === "part";
            const box = label.getBoundingClientRect();
            const covers = (other) =>
                box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom;
            const isShown = isPart === isClose && !taken.some(covers);
            if (isShown) taken.push(box);
            label.style.opacity = isShown ? 1 : 0;
        }
    };
    // Plotly draws the labels anew at each step of a zoom, and Streamlit replaces the chart at will.
    const timer = setInterval(arrange, 120);
    return () => clearInterval(timer);
}
