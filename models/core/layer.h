#pragma once

#include "models/core/kernels.h"
#include "models/core/workspace.h"

#include <initializer_list>
#include <span>

namespace mien {

enum class Padding {
    Valid, ///< none
    /// TensorFlow's: the output is the input over the stride, rounded up, and an odd pixel of padding goes to the
    /// bottom and right.
    Same,
    Symmetric, ///< PyTorch's usual one: half the window, rounded down, on every side
};

struct Window {
    int height = 1;
    int width = 1;
    int stride = 1;
    Padding padding = Padding::Valid;
};

/// An immutable windowed operation. Any number of threads may run one layer, each with its own workspace.
class Layer {
public:
    Layer(Layer&&) = default;
    virtual ~Layer() = default;

    const Kernels& kernels() const { return *kernels_; }
    const Window& window() const { return window_; }
    virtual bool takesResidual() const { return true; }
    /// Whether `compute` honours `Maps::wrapRow`.
    virtual bool readsRingBuffers() const { return false; }

    /// Throws std::invalid_argument if the input is smaller than the window, or has the wrong number of channels.
    Shape outputShape(Shape input) const;

    /// Output rows are computed most cheaply in multiples of this.
    virtual int rowMultiple(int /*outputWidth*/) const { return 1; }

    /// Fills `maps.output`, which may be any strip of the whole output.
    virtual void compute(const Maps& maps, Workspace& workspace) const = 0;

protected:
    /// With `inputs` and `outputs` at 0, the layer takes any number of channels and outputs as many.
    Layer(const Kernels& kernels, Window window, int inputs = 0, int outputs = 0);

private:
    const Kernels* kernels_;
    Window window_;
    int inputs_;
    int outputs_;
};

/// A view of layers, each feeding the next. A chain written in braces is valid only until the end of its statement.
struct Chain : std::span<const Layer* const> {
    using span::span;
    Chain(std::initializer_list<const Layer*> layers) : span(layers.begin(), layers.size()) {}
};

/// Runs a chain strip by strip, so that the maps between its layers never leave the cache.
/// A `residual` is added by the last layer before its activation, and may be `output` itself.
/// Throws std::invalid_argument if the maps don't fit the layers.
void runInto(const Tensor& output, Chain chain, const Tensor& input, Workspace& workspace, const Tensor& residual = {});

FeatureMap run(Chain chain, const Tensor& input, Workspace& workspace, const Tensor& residual = {});

} // namespace mien
