<View>
  <Labels name="category" toName="text">
    <Label value="room"/>
    <Label value="facilities"/>
    <Label value="target"/>
    <Label value="term"/>
  </Labels>
  <Text name="text" value="$text"/>
  <Choices name="polarity" toName="text" perRegion="true">
    <Choice value="positive"/>
    <Choice value="negative"/>
    <Choice value="neutral"/>
  </Choices>
  <Choices name="review" toName="text" choice="multiple">
    <Choice value="value-positive"/>
  </Choices>
  <Rating name="rating" toName="text" maxRating="10"/>
</View>
