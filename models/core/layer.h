#pragma once

#include "models/core/kernels.h"
#include "models/core/workspace.h"

#include <initializer_list>

namespace mien {

/// `Same` is TensorFlow's: the output is the input over the stride, rounded up, and an odd pixel of padding goes
/// to the bottom and right.
enum class Padding { Valid, Same };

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
    Shape outputShape(Shape input) const;

    /// Output rows are computed most cheaply in multiples of this.
    virtual int rowMultiple(int /*outputWidth*/) const { return 1; }

    /// Fills `maps.output`, which may be any strip of the whole output.
    virtual void compute(const Maps& maps, Workspace& workspace) const = 0;

protected:
    /// `outputs` is 0 for a layer that keeps its input's channels.
    Layer(const Kernels& kernels, Window window, int outputs)
        : kernels_(&kernels), window_(window), outputs_(outputs) {}

private:
    const Kernels* kernels_;
    Window window_;
    int outputs_;
};

/// Up to seven layers, each feeding the next.
using Chain = std::initializer_list<const Layer*>;

/// Runs a chain strip by strip, so that the maps between its layers never leave the cache.
/// A `residual` is added by the last layer before its activation, and may be `output` itself.
void runInto(const Tensor& output, Chain chain, const Tensor& input, Workspace& workspace, const Tensor& residual = {});

FeatureMap run(Chain chain, const Tensor& input, Workspace& workspace, const Tensor& residual = {});

} // namespace mien
